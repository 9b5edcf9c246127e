package hosted_test

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
)

//go:embed testdata/yard.js
var yardJS string

// yardManifest is the pile game's, with four teams, two roles, signals and views.
func yardManifest(t testing.TB) *manifest.Manifest {
	const text = `{"t": "str", "maxLength": 2000}`
	m, err := manifest.Parse([]byte(strings.NewReplacer(
		`["west", "east"]`, `["west", "east", "north", "south"]`, `["lead"]`, `["lead", "wing"]`, `"Adds."`, `"Adds.", "wing": "Helps."`,
		`"view": {"t": "obj", "fields": {}},`, `"view": {"t": "obj", "fields": {"text": `+text+`}}, "observer": {"t": "obj", "fields": {"text": `+text+`}},
		"signals": {"kinds": {"help": {"roles": ["lead"], "params": {"n": {"t": "int", "min": 1, "max": 99}}, "doc": "Add n."}}, "cards": {"wing": [{"kind": "help"}]}},`,
		`"report": {"t": "obj", "fields": {`, `"report": {"t": "obj", "fields": {"told": `+text+`,`,
		`"control": {`, `"control": {"signals": {"perSecond": 50, "burst": 16, "maxOpen": 3, "ttlTicks": 400, "keepTicks": 100},`,
	).Replace(string(manifestJSON))))
	require.NoError(t, err)
	return m
}

// yard is that game with a change made to each game, which the change sees as `game`.
func yard(change string) policyrunner.Program {
	return js(yardJS + `const plain = createGame; globalThis.createGame = (setup) => { const game = plain(setup); ` + change + `; return game; };`)
}

func publishYard(t *testing.T, s *st.Service, module policyrunner.Program) *st.Studio {
	studio := s.Studio("acme")
	_, err := studio.PublishHosted(t.Context(), yardManifest(t).JSON, &pb.Module{Runtime: module.Runtime, Code: string(module.Code)})
	require.NoError(t, err)
	return studio
}

// startYard returns once a worker has started the match.
func startYard(t *testing.T, studio *st.Studio, req *pb.CreateMatchRequest) string {
	req.Game, req.Hosted = pile.ID, true
	created, err := studio.Matches.CreateMatch(t.Context(), req)
	require.NoError(t, err)
	id := created.GetMatch().GetId()
	st.Eventually(t, "the match starts", func() bool { return studio.Match(id).GetState() != "waiting" })
	return id
}

func releaseOf(t testing.TB, module policyrunner.Program) game.Release {
	release, free := hosted.Release(t.Context(), engine, yardManifest(t), module)
	t.Cleanup(free)
	return release
}

func exported(t *testing.T, studio *st.Studio, id string) *game.Replay {
	var file bytes.Buffer
	require.NoError(t, studio.ExportReplay(t.Context(), id, &file))
	replay, err := game.ReadReplay(&file)
	require.NoError(t, err)
	return replay
}

func TestTheSDKSeesJustTheMethodsThatAModuleHas(t *testing.T) {
	names := []string{"awaiting", "digest", "view", "observerView"}
	for set := range 1 << len(names) {
		change, want := `game.awaiting = () => true;`, make([]bool, len(names))
		for i, name := range names {
			if want[i] = set>>i&1 == 1; !want[i] {
				change += "delete game." + name + ";"
			}
		}
		adapter, err := releaseOf(t, yard(change)).New(game.Setup{Options: []byte("{}"), Teams: []string{"west"}})
		require.NoError(t, err)
		got := make([]bool, len(names))
		_, got[0] = adapter.(game.Awaiter)
		_, got[1] = adapter.(game.Digester)
		_, got[2] = adapter.(game.Viewer)
		_, got[3] = adapter.(game.Observer)
		assert.Equal(t, want, got)
	}
}

func TestAViewGetsWhatTheRecordLacks(t *testing.T) {
	adapter, err := releaseOf(t, yard("")).New(game.Setup{Options: []byte("{}"), Teams: []string{"west"}})
	require.NoError(t, err)
	adapter.SetSeatInfo(game.Seat{Team: "west", Role: "wing"}, game.SeatInfo{
		Controller: "agent", Driver: "live", CommanderName: "Scout", Tenure: 2, Card: &game.Card{Kind: "agent", Mode: "live", Model: "m"},
		Mandate: game.Mandate{Directive: []byte(`{"goal":1}`)},
	})
	assert.Equal(t, `{"text":"["west",[{"team":"west","role":"wing","controller":"agent","driver":"live","tenure":2,"name":"Scout",`+
		`"card":{"kind":"agent","mode":"live","harness":"","model":"m","harnessVerified":false}}]]"}`,
		strings.ReplaceAll(fmt.Sprint(adapter.(game.Viewer).View("west")), `\"`, `"`))
}

func TestAModuleHearsOfSidesRulingsAndSignals(t *testing.T) {
	t.Parallel()
	studio, busy := publishYard(t, st.Start(t), yard("")), &pb.Settings{BotLevel: new("busy")}
	id := startYard(t, studio, &pb.CreateMatchRequest{
		Teams: []string{"west", "east", "south"}, Alliances: []*pb.Alliance{{Name: "pact", Teams: []string{"west", "south"}}}, DigestTicks: new(int64(1)),
		Assignments: []*pb.Assignment{{Team: "west", Role: "lead", Kind: "bot", Settings: busy}, {Team: "west", Role: "wing", Kind: "bot", Settings: busy}},
	})
	st.Eventually(t, "the wing answers", func() bool { return strings.Contains(strings.Join(studio.Record(id), ""), `"update":"done"`) })
	_, err := studio.Matches.ForfeitTeam(t.Context(), &pb.ForfeitTeamRequest{Match: id, Team: "south"})
	require.NoError(t, err)
	_, err = studio.Matches.EndMatch(t.Context(), &pb.EndMatchRequest{Match: id, Placements: map[string]int32{"west": 1, "east": 2}})
	require.NoError(t, err)
	report := strings.ReplaceAll(resultOf(t, studio, id).GetTeams()[0].GetReport(), `\"`, `"`)
	assert.Contains(t, report, `[["west","east","south"],[["west","south"]],"south",{"east":"loss","west":"win"},{"east":2,"west":1}]`)
	assert.Regexp(t, `"pile":[1-9]`, report, "the wing read the signal")

	replay := exported(t, studio, id)
	agreed, err := game.Verify(t.Context(), releaseOf(t, yard("")), replay)
	require.NoError(t, err)
	assert.EqualValues(t, replay.Ticks, agreed.Digests)
	assert.NotEmpty(t, replay.Ranks)
}

func TestCheckHoldsAModuleToItsOptionalMethods(t *testing.T) {
	m := yardManifest(t)
	require.NoError(t, hosted.Check(engine, m, yard("")))
	for change, want := range map[string]string{
		`game.load = () => {}`:                 "load: what save returned loads as another game",
		`game.load = () => { throw "no" }`:     "load: ",
		`game.save = () => {}`:                 "save: it must return the whole state",
		`game.digest = () => {}`:               "digest: it must return",
		`game.view = () => ({})`:               "does not fit the manifest's view",
		`game.observerView = () => ({text:1})`: "does not fit the manifest's observer",
	} {
		assert.ErrorContains(t, hosted.Check(engine, m, yard(change)), want)
	}
}
