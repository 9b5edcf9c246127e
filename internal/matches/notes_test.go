package matches_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/matches"
)

// tracing adds up the traces of the saves that succeed.
type tracing struct {
	matches.Store
	r *rig
	*matches.Trace
}

func (s tracing) Save(ctx context.Context, c matches.Checkpoint) (int64, error) {
	revision, err := s.Store.Save(ctx, c)
	if err == nil {
		s.r.store.with(func() {
			s.Notes, s.Reached = append(s.Notes, c.Trace.Notes...), s.Reached|c.Trace.Reached
			s.Counts.Add(c.Trace.Counts)
		})
	}
	return revision, err
}

// traced returns a function that plays past the next saves, and gives all that is stored.
func (r *rig) traced() func() matches.Trace {
	all, configure := &matches.Trace{}, r.configure
	r.configure = func(cfg *matches.Config) {
		configure(cfg)
		cfg.Store = tracing{cfg.Store, r, all}
	}
	return func() (stored matches.Trace) {
		r.play(3 * time.Second)
		r.store.with(func() { stored = *all })
		return stored
	}
}

func sorts(notes []matches.Note) (all []string) {
	for _, n := range notes {
		all = append(all, strings.Join([]string{n.Kind, n.Source, n.Code}, " "))
	}
	return all
}

func TestARefusalIsNotedWithWhatWasSentAndWhatWasExpected(t *testing.T) {
	bubble(t, func(r *rig) {
		stored := r.traced()
		r.begin()
		r.act("once", step(1), step(-5), "\xff"+strings.Repeat("é", 5000))
		r.act("once", step(1), step(-5), "\xff"+strings.Repeat("é", 5000))
		r.set(&pb.Settings{Scopes: &pb.Scopes{}})
		_, err := finish(r, begin(r.acting("", 0, step(2))))
		require.Error(r.t, err)

		trace := stored()
		require.Equal(r.t, []string{"intent agent invalid", "intent agent invalid", "intent agent out_of_scope"}, sorts(trace.Notes), "a repeated call is noted once")
		assert.Equal(r.t, []string{step(-5), "range", step(2)}, []string{trace.Notes[0].Text, trace.Notes[0].Violation.Code, trace.Notes[2].Text})
		assert.LessOrEqual(r.t, len(trace.Notes[1].Text), matches.MaxNoteBytes)
		_, err = json.Marshal(trace.Notes)
		require.NoError(r.t, err, "a text that JSON cannot hold would fail every save")
		assert.Equal(r.t, [2]int64{1, 3}, [2]int64{trace.Counts.Applied, trace.Counts.Rejected})
		assert.Equal(r.t, matches.Linked|matches.AgentActed, trace.Reached)
	})
}

func TestAFloodIsCountedInFullAndCrowdsOutNoOtherRefusal(t *testing.T) {
	bubble(t, func(r *rig) {
		stored := r.traced()
		r.begin()
		for range 300 {
			r.act("", step(-1), step(-2))
		}
		r.set(&pb.Settings{Scopes: &pb.Scopes{}})
		_, _ = finish(r, begin(r.acting("", 0, step(2))))

		trace := stored()
		require.Len(r.t, trace.Notes, matches.NoteBurst+2)
		assert.Equal(r.t, "out_of_scope", trace.Notes[matches.NoteBurst].Code)
		assert.EqualValues(r.t, 600-matches.NoteBurst, trace.Notes[matches.NoteBurst+1].Dropped)
		assert.EqualValues(r.t, 601, trace.Counts.Rejected)
	})
}

func TestNotesAndCountsSurviveAnOutageOfTheStoreAndAMove(t *testing.T) {
	bubble(t, func(r *rig) {
		stored := r.traced()
		r.begin()
		r.store.with(func() { r.store.down = errors.New("down") })
		r.act("", step(-1))
		require.Empty(r.t, stored().Notes)
		r.store.with(func() { r.store.down = nil })
		r.release()
		r.running.Wait()
		r.hold()
		r.act("", step(-2))

		trace := stored()
		require.Len(r.t, trace.Notes, 2)
		assert.Equal(r.t, [3]int64{1, 2, 2}, [3]int64{trace.Notes[0].Note, trace.Notes[1].Note, trace.Counts.Rejected})
	})
}

func TestAMoveThatItsOwnerDeclinesOrLetsLapseIsNoted(t *testing.T) {
	bubble(t, func(r *rig) {
		stored := r.traced()
		r.set(&pb.Settings{Mandate: &pb.Mandate{Autonomy: settings.PerMove}})
		r.begin()
		call := begin(r.acting("first", 0, step(1)))
		r.exchange()
		_, err := r.AnswerMove(r.t.Context(), matches.MoveAnswer{Commander: r.commander, ID: r.console().GetApprovals()[0].GetId()})
		require.NoError(r.t, err)
		_, _ = finish(r, call)
		r.act("first", step(1))
		r.act("", step(2))

		notes := stored().Notes
		require.Equal(r.t, []string{"intent agent declined", "intent agent expired"}, sorts(notes))
		assert.Equal(r.t, "["+step(2)+"]", notes[1].Text)
	})
}

func TestAPolicysErrorsAndAWithheldOutputAreNoted(t *testing.T) {
	bubble(t, func(r *rig) {
		stored := r.traced()
		r.begin()
		r.deploy(`let calls = 0; function think() { if (++calls == 2) throw new Error("boom"); return calls == 3 ? [{kind: "fly"}] : [] }`)
		r.play(2 * time.Second)
		r.event(`{"tick":1,"kind":"unheard"}`)

		trace := stored()
		require.Equal(r.t, []string{"policy policy threw", "intent policy invalid", "withheld  event"}, sorts(trace.Notes))
		assert.Contains(r.t, trace.Notes[0].Detail, "boom")
		assert.Equal(r.t, [3]int64{1, 1, 1}, [3]int64{trace.Counts.Failures, trace.Counts.Rejected, trace.Counts.Withheld})
	})
}

func TestTheLinksDelayIsTimedAndItsSilenceNoted(t *testing.T) {
	bubble(t, func(r *rig) {
		stored := r.traced()
		r.begin()
		r.cut = true
		call := begin(r.acting("", 0, step(1)))
		r.play(700 * time.Millisecond)
		r.cut = false
		_, _ = finish(r, call)
		r.cut = true
		r.play(4 * time.Second)
		pulse, err := r.Pulse(r.t.Context())
		require.NoError(r.t, err)
		assert.Equal(r.t, [2]any{true, int64(700_000)}, [2]any{pulse.Silent, pulse.TripMicros})
		r.cut = false
		r.exchange()

		trace := stored()
		assert.Equal(r.t, matches.Counts{Applied: 1, Outages: 1, Trips: 1, TripSum: 700_000, TripMax: 700_000}, trace.Counts)
		assert.True(r.t, slices.ContainsFunc(trace.Notes, func(n matches.Note) bool { return n.Code == matches.Silent && n.Detail == "4s" }))
	})
}

func TestASimulationKeepsNoTrace(t *testing.T) {
	bubble(t, func(r *rig) {
		stored := r.traced()
		r.job, r.game.lockstep = &matches.Job{Subject: lead, MaxTicks: 1000}, true
		r.begin()
		require.Equal(r.t, []string{"invalid"}, r.act("", step(-1)))
		assert.Zero(r.t, stored())
	})
}

func TestReadingTheTailIsNoPresence(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		var present []int
		for range 40 {
			tail, err := r.Tail(r.t.Context())
			require.NoError(r.t, err)
			present = append(present, tail.Present)
			r.play(time.Second)
		}
		assert.Equal(r.t, []int{1, 0}, slices.Compact(present))
	})
}
