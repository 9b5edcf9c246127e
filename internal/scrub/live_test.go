package scrub_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/prototext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/scrub"
	st "github.com/seatline/seatline/internal/service/servicetest"
)

func TestTheDebugViewReachesOnlyAnOperatorAndIsNeverStored(t *testing.T) {
	t.Parallel()
	r := newRig(t, st.Start(t))
	ada := r.Commander("ada")
	id, calls := r.playSpied(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{ada.Seat("red", "lead")}})
	agent := ada.Agent()
	heard := agent.Begin().Text
	var spectators []*st.Spectator
	for _, req := range []*pb.GrantSpectatorRequest{{Match: id, Observer: true, Owner: "guest"}, {Match: id, Team: "red", Owner: st.Owner}} {
		grant, err := r.Spectators.GrantSpectator(t.Context(), req)
		require.NoError(t, err)
		spectators = append(spectators, st.Spectate(t, grant))
		spectators[len(spectators)-1].Until("a view", func(seen st.Seen) bool { return seen.View != "" })
	}
	assert.Zero(t, calls.debugViews.Load(), "nobody has asked for it")

	god := r.follow(id, "")
	first := god.next(scrub.Shown)
	assert.Equal(t, "debug", first.Source)
	assert.Contains(t, string(first.Data), secret)
	assert.Greater(t, god.next(scrub.Shown).Tick, first.Tick)

	_, err := cluster.Watch.Call(t.Context(), r.scrubs.Router, cluster.Address{Tenant: r.Tenant, Match: id}, matches.WatchRequest{Team: "(debug)", Millis: 1000})
	assert.True(t, fault.Is(err, fault.NotFound), "the spectators' call gave %v", err)
	console, err := r.AsOwner(st.Owner).GetConsole(t.Context(), &pb.GetConsoleRequest{Target: &pb.Target{Match: id, Team: "red", Role: "lead", Commander: ada.GetId()}})
	require.NoError(t, err)
	heard += prototext.Format(console) + agent.OK("game_observe", nil).Text
	heard += agent.OK("game_act", st.Finish()).Text + agent.WaitFor("outcome", "win").Text
	god.next(scrub.Ended)
	for _, s := range spectators {
		heard += s.Until("the end", func(seen st.Seen) bool { return seen.Closed }).Raw
	}
	assert.NotContains(t, heard, secret)

	admin, err := pgx.Connect(t.Context(), r.service.DatabaseURL)
	require.NoError(t, err)
	defer admin.Close(t.Context())
	var stored string
	require.NoError(t, admin.QueryRow(t.Context(), `SELECT (SELECT string_agg(convert_from(shots, 'UTF8'), '') FROM view_chunks) ||
		(SELECT string_agg(snapshot::text, '') FROM matches) || (SELECT string_agg(entries, '') FROM record_chunks)`).Scan(&stored))
	assert.Contains(t, stored, `"serial"`, "the spectators' last views are there")
	assert.NotContains(t, stored, secret)
}

func TestGodFallsBackOnTheObserverAndASideHasItsView(t *testing.T) {
	t.Parallel()
	r := newRig(t, st.Start(t))
	match := r.PlayFull(&pb.CreateMatchRequest{})
	match.Do(func(s *st.State) { s.Scores["blue"] = 7 })
	god, blue := r.follow(match.ID(), "").next(scrub.Shown), r.follow(match.ID(), "blue").next(scrub.Shown)
	assert.Equal(t, []string{"observer", "view"}, []string{god.Source, blue.Source})
	assert.Contains(t, string(god.Data), `"blue":7`)
	assert.Contains(t, string(blue.Data), `"score":7`)

	r.Promote(st.Manifest())
	r.follow(r.Play().ID(), "").next(scrub.Lacking)
}

func TestASeatShowsWhatWasLastDeliveredAndLookingDisturbsNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, st.Start(t))
	ada := r.Commander("ada")
	id, calls := r.playSpied(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{ada.Seat("red", "lead")}})
	seat := r.follow(id, "red/lead")
	seat.next(scrub.Waiting)
	assert.Zero(t, calls.observations.Load())
	assert.Equal(t, matches.Waiting, r.Match(id).GetSeats()[0].GetReadiness(), "an operator is no agent")

	agent := ada.Agent()
	agent.Begin()
	assert.Contains(t, string(seat.next(scrub.Shown).Data), `"score":0`, "the start's observation")
	agent.OK("game_act", st.Add(5))
	picked := agent.OK("game_observe", st.Args{"fields": []string{"tick", "score"}})
	asked := calls.observations.Load()
	r.stored(id, int64(picked.Get("observation.tick").(float64))+3)
	last := r.follow(id, "red/lead").next(scrub.Shown)
	assert.EqualValues(t, picked.Get("observation.tick"), last.Tick)
	assert.Equal(t, matches.Agent, last.To)
	assert.Regexp(t, `^\{"score":5,"tick":\d+\}$`, string(last.Data))
	assert.Equal(t, asked, calls.observations.Load())

	agent.OK("policy_deploy", st.Args{"runtime": "js", "code": "function think() { return [] }"})
	for last.To != matches.Policy {
		last = seat.next(scrub.Shown)
	}
	assert.Contains(t, string(last.Data), fmt.Sprintf(`"tick":%d`, last.Tick))
}

func TestATurnIsADeliveryAndWatchingASeatLetsTheMatchSleep(t *testing.T) {
	t.Parallel()
	r := newRig(t, st.StartSleepy(t, 200*time.Millisecond))
	ada, bob := r.Commander("ada"), r.Commander("bob")
	played := r.PlayFull(&pb.CreateMatchRequest{Clock: "lockstep", Options: `{"turns":true}`, Assignments: []*pb.Assignment{ada.Seat("red", "lead")}})
	agent := ada.Agent()
	agent.OK("game_ready", nil)
	agent.WaitFor("wake", "turn")
	assert.Contains(t, string(r.follow(played.ID(), "red/lead").next(scrub.Shown).Data), `"score":0`)

	idle := r.PlayFull(&pb.CreateMatchRequest{Clock: "lockstep", Assignments: []*pb.Assignment{bob.Seat("red", "lead")}}).ID()
	r.follow(idle, "red/lead").next(scrub.Asleep)
	epoch := r.UntilAsleep(idle)
	r.follow(idle, "red/lead").next(scrub.Asleep)
	assert.Equal(t, epoch, r.UntilAsleep(idle))
}
