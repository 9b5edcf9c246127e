package matches_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

func TestWaitReturnsEarlyOnlyForARequestedEvent(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		wait := begin(r.waiting(time.Minute, "hit"))
		r.event(`{"tick":0,"kind":"miss"}`)
		r.play(time.Second)
		require.False(t, wait.returned())
		r.event(`{"kind":"hit","tick":1e1}`)
		r.exchange()
		require.True(t, wait.returned())
		r.requireJSON(`{"tick":10,"outcome":"running","events":[{"tick":0,"kind":"miss"},{"tick":10,"kind":"hit"}]}`, wait.value.News)

		began := time.Now()
		require.Empty(t, must(r, r.waiting(2*time.Second, "hit")).News.Events.Events)
		require.Equal(t, 2*time.Second, time.Since(began))
	})
}

func TestFloodOfEventsIsCountedAndPaged(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		const sent = 5000
		for i := range sent {
			r.event(fmt.Sprintf(`{"tick":%d,"kind":"hit"}`, i))
		}
		r.exchange()
		seen := 0
		for more := true; more; {
			news := must(r, r.waiting(0)).News
			require.Less(t, len(fmt.Sprint(news.Events.Events)), 24_000)
			seen += news.Dropped
			require.JSONEq(t, fmt.Sprintf(`{"tick":%d,"kind":"hit"}`, seen), string(news.Events.Events[0]))
			seen, more = seen+len(news.Events.Events), news.More
		}
		require.Equal(t, sent, seen)
	})
}

func TestObserversShareOneLookATick(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		other := begin(r.observing)
		require.Equal(t, `{"tick":0}`, string(must(r, r.observing).Observation))
		must(r, r.observing)
		require.True(t, other.returned())
		require.Equal(t, 1, r.game.looks)

		r.act("", step(1))
		must(r, r.observing)
		require.Equal(t, 2, r.game.looks, "an agent sees the effect of what it was told is applied")
		r.play(tickLength)
		require.Equal(t, `{"tick":1}`, string(must(r, r.observing).Observation))
	})
}

func TestOutputThatFailsItsSchemaIsWithheld(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(stepper)
		r.game.observation = `{"tick":1,"note":"SECRET"}`
		r.event(`{"tick":1,"kind":"SECRET"}`)
		r.play(3 * time.Second)

		_, err := finish(r, begin(r.observing))
		require.True(t, fault.Is(err, fault.GameUnreachable))
		require.NotContains(t, err.Error(), "SECRET")
		require.Empty(t, must(r, r.waiting(0)).News.Events.Events)
		require.Zero(t, r.policy().Policy.Calls)

		var told []string
		for _, w := range r.game.withheld {
			told = append(told, fmt.Sprint(w.GetOutput(), " ", w.GetSchemaCode(), " ", w.GetPath()))
		}
		require.Equal(t, []string{"event enum kind", "observation unknown_field ?"}, told, "each fault is sent once")
		r.play(2 * time.Second)
		require.Greater(t, r.store.saved().Withheld[1].Count, int64(30))
	})
}

func TestAnEpisodeIsToldBeforeTheTurnThatCameWithIt(t *testing.T) {
	bubble(t, func(r *rig) {
		r.game.lockstep = true
		r.configure = func(cfg *matches.Config) { cfg.Persistent = &pb.Persistence{Checkpoints: 2} }
		r.begin()
		r.game.frame().Episode = &pb.Episode{Number: 1, Teams: []*pb.TeamOutcome{{Team: "west", Outcome: "running", Report: `{"score":4}`}}}
		r.play(time.Second)
		r.requireJSON(`{"number":1,"report":{"score":4}}`, must(r, r.waiting(time.Second)).News.Episode)
		require.Equal(t, "turn", must(r, r.waiting(time.Second)).News.Wake)
	})
}
