package studioapi_test

import (
	"slices"
	"sync"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestAMatchListsEverySeatInTheManifestsOrder(t *testing.T) {
	_, studio := start(t)
	ada := studio.Commander("ada")
	created := ok(t, studio.Matches.CreateMatch, &pb.CreateMatchRequest{
		Game: tally, Seed: new(int64(0)), Options: `{ "target": 3.0 }`,
		Assignments: []*pb.Assignment{guest("blue", "wing", "p2"), {Team: "blue", Role: "lead", Kind: "human", Owner: "p3"}, ada.Seat("red", "lead")},
	})
	match := created.GetMatch()
	var seats []string
	for _, s := range match.GetSeats() {
		seats = append(seats, s.GetSeat().GetTeam()+" "+s.GetSeat().GetRole()+" "+s.GetController()+" "+s.GetCommanderName())
	}
	assert.Equal(t, []string{"red lead agent ada", "red wing bot ", "blue lead human ", "blue wing agent "}, seats)
	assert.Equal(t, []string{"waiting", "realtime", "1", `{"target":3}`}, []string{match.GetState(), match.GetClock(), match.GetVersion(), match.GetOptions()})
	assert.Zero(t, match.GetSeed())
	assert.False(t, match.GetSameOwnerOpposed())
	require.Len(t, created.GetSeatTokens(), 1)
	assert.Equal(t, "wing", created.GetSeatTokens()[0].GetSeat().GetRole())
}

func TestABadMatchIsRefusedWithEveryProblem(t *testing.T) {
	_, studio := start(t)
	const seat = `"team":"red","role":"lead",`
	for _, c := range []struct {
		fields   string
		code     connect.Code
		mentions []string
	}{
		{`"version":"9"`, notFound, []string{"version"}},
		{`"clock":"turns","seed":-1,"readySeconds":601,"abandonAfter":1,"options":"{\"target\":-1}"`, invalid,
			[]string{"clock", "seed", "readySeconds", "abandonAfter", "options"}},
		{`"seed":9007199254740992,"assignments":[{"team":"green","kind":"bot"},{"team":"red","role":"boss","kind":"ai"}]`, invalid,
			[]string{"seed", "assignments[0].team", "assignments[1].role", "assignments[1].kind"}},
		{`"assignments":[{` + seat + `"kind":"bot"},{` + seat + `"kind":"none"}]`, invalid, []string{"same seat"}},
		{`"assignments":[{},{},{},{},{}]`, invalid, []string{"5 assignments for 4 seats"}},
		{`"assignments":[{` + seat + `"kind":"agent"}]`, invalid, []string{"assignments[0].owner"}},
		{`"assignments":[{` + seat + `"kind":"bot","owner":"p"}]`, invalid, []string{"assignments[0].owner"}},
		{`"assignments":[{` + seat + `"kind":"human","owner":"p","commander":"c"}]`, invalid, []string{"assignments[0].commander"}},
		{`"assignments":[{` + seat + `"kind":"bot","settings":{"scopes":{}}}]`, invalid, []string{"assignments[0].settings"}},
		{`"assignments":[{` + seat + `"kind":"policy"}]`, invalid, []string{"a commander or a policy"}},
		{`"assignments":[{` + seat + `"kind":"agent","owner":"p","commander":"c_none"}]`, notFound, []string{"assignments[0].commander"}},
		{`"assignments":[{` + seat + `"kind":"agent","owner":"p","settings":{"mandate":{"autonomy":"free","whenAbsent":"pause"}}}]`, invalid,
			[]string{"assignments[0].settings.mandate.autonomy", "assignments[0].settings.mandate.whenAbsent"}},
	} {
		req := &pb.CreateMatchRequest{}
		require.NoError(t, protojson.Unmarshal([]byte(`{"game":"tally",`+c.fields+`}`), req))
		refused(t, errOf(studio.Matches.CreateMatch(t.Context(), req)), c.code, c.mentions...)
	}
	assert.Empty(t, ok(t, studio.Matches.ListMatches, &pb.ListMatchesRequest{Game: tally}).GetMatches())
}

func TestSeatingIsAllOrNothing(t *testing.T) {
	_, studio := start(t)
	ada := studio.Commander("ada")
	busy := studio.Commander("busy", func(req *pb.CreateCommanderRequest) { req.Owner = "other" })
	elsewhere := studio.Create(busy.Seat("red", "lead"))
	agent := ada.Agent()
	agent.OK("game_ready", nil)

	stolen := busy.Seat("blue", "lead")
	stolen.Owner = "someone else"
	refused(t, create(t, studio, ada.Seat("red", "lead"), stolen), notFound, "assignments[1].commander")
	refused(t, create(t, studio, ada.Seat("red", "lead"), ada.Seat("red", "wing")), conflict, "does not play this role")
	refused(t, create(t, studio, ada.Seat("red", "lead"), busy.Seat("blue", "lead")), conflict, "assignments[1].commander sits in a match")
	assert.Len(t, ok(t, studio.Matches.ListMatches, &pb.ListMatchesRequest{Game: tally}).GetMatches(), 1)
	assert.Subset(t, agent.OK("game_observe", nil).Value, servicetest.Args{"seat": nil, "you": servicetest.Args{"ready": true}})

	abort(t, studio, elsewhere.GetId())
	assert.NoError(t, create(t, studio, ada.Seat("red", "lead"), busy.Seat("blue", "lead")))
}

func TestOfManySeatingsAtOnceExactlyOneGetsTheCommanders(t *testing.T) {
	_, studio := start(t)
	ada, bob := studio.Commander("ada"), studio.Commander("bob", func(req *pb.CreateCommanderRequest) { req.Owner = "other" })
	errs := make([]error, 16)
	var racing sync.WaitGroup
	for i := range errs {
		// Opposite orders would deadlock if the locks followed the seats.
		teams := [][]string{{"red", "blue"}, {"blue", "red"}}[i%2]
		racing.Go(func() { errs[i] = create(t, studio, ada.Seat(teams[0], "lead"), bob.Seat(teams[1], "lead")) })
	}
	racing.Wait()
	failed := slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	assert.Len(t, failed, 15)
	for _, err := range failed {
		refused(t, err, conflict, "sits in a match")
	}
}

func TestOneOwnersAgentsOpposeEachOtherOnlyWithIsolation(t *testing.T) {
	_, studio := start(t)
	isolated := func(req *pb.CreateCommanderRequest) { req.Isolation = true }
	ada, bob, open := studio.Commander("ada", isolated), studio.Commander("bob", isolated), studio.Commander("open")
	refused(t, create(t, studio, ada.Seat("red", "lead"), open.Seat("blue", "lead")), conflict, "isolation")
	refused(t, create(t, studio, ada.Seat("red", "lead"), guest("blue", "lead", servicetest.Owner)), conflict, "isolation")
	refused(t, create(t, studio, ada.Seat("red", "lead"), ada.Seat("blue", "lead")), invalid, "another team")

	match := studio.Create(ada.Seat("red", "lead"), bob.Seat("blue", "lead"))
	assert.True(t, match.GetSameOwnerOpposed())
	drop := &pb.UpdateCommanderRequest{Commander: ada.GetId(), Isolation: new(false)}
	refused(t, errOf(studio.Commanders.UpdateCommander(t.Context(), drop)), conflict, "isolation must stay")
	abort(t, studio, match.GetId())
	assert.False(t, ok(t, studio.Commanders.UpdateCommander, drop).GetCommander().GetIsolation())

	againstOwner := studio.Create(open.Seat("red", "lead"), &pb.Assignment{Team: "blue", Role: "lead", Kind: "human", Owner: servicetest.Owner})
	assert.True(t, againstOwner.GetSameOwnerOpposed())
}

func TestSettingsThatANewVersionForbidsAreNamedAtSeating(t *testing.T) {
	_, studio := start(t)
	ada := studio.Commander("ada", func(req *pb.CreateCommanderRequest) { req.Settings = &pb.Settings{BotLevel: new("busy")} })
	studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`, `"busy"`, `"keen"`))
	seat := ada.Seat("red", "lead")
	refused(t, create(t, studio, seat), invalid, "assignments[0].commander.settings.botLevel")
	seat.Settings = &pb.Settings{BotLevel: new("keen")}
	assert.Equal(t, "keen", studio.Create(seat).GetSeats()[0].GetSettings().GetBotLevel())
}
