package game_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func drowsy(r *remote) { r.drowsy = true }

func (r *remote) idle() bool {
	uplinks := r.now().uplinks
	return uplinks[len(uplinks)-1].GetIdle()
}

// said counts what the service has heard of all matches.
func (r *rig) said() int {
	r.service.mu.Lock()
	defer r.service.mu.Unlock()
	return len(gather(r.service.uplinks, (*pb.Uplink).GetMatches))
}

// running plays the match beside the test, until stop.
func running(m *game.Match) (stop func()) {
	var wg sync.WaitGroup
	wg.Go(func() { _, _ = m.Run(context.Background()) })
	return func() {
		m.Close()
		wg.Wait()
	}
}

func TestAGameIsIdleOnlyWhileItWaitsWithNothingUnsent(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("lockstep", "agent")
		after := func(commands ...*pb.Command) bool {
			tb.do(commands...)
			pass(time.Second)
			return tb.idle()
		}
		assert.True(t, after(), "before the start")
		assert.False(t, after(start()))
		assert.True(t, after(pauseRed()))
		assert.True(t, after(seatCommand(seatState("red", "agent", "live")), standing("red", "s", 1)), "a decision is open")
		tb.with(func(r *remote) { r.deaf = true })
		assert.False(t, after(apply("red", "x")), "a frame has not arrived")
	})
}

func TestSleepingMatchesSayNothingButOnceAfterAReconnect(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.service.script = func(r *remote) {
			drowsy(r)
			r.queue(pauseRed(), start())
		}
		var probes []*probe
		for range 20 {
			tb := r.seat("realtime", "agent")
			probes = append(probes, tb.game)
			defer running(tb.Match)()
		}
		pass(3 * time.Second)
		before, dials := r.said(), len(r.dialTimes())
		pass(10 * time.Minute)
		assert.Len(t, r.dialTimes(), dials, "the connection is kept")
		assert.Equal(t, before, r.said())
		r.refuse(true)
		pass(time.Minute)
		r.refuse(false)
		pass(time.Minute)
		assert.Equal(t, before+len(probes), r.said())

		// It is slow to answer, though within a fresh allowance.
		r.setRoundTrip(500 * time.Millisecond)
		r.cut()
		pass(10 * time.Second)
		woken := r.service.remote("m7")
		woken.want(start(), pauseRed(), observe(&pb.Observe{Seat: wireSeat("red"), Ref: "look"}))
		pass(10 * time.Second)
		assert.Len(t, woken.observations(), 1)
		assert.True(t, woken.now().asleep, "it sleeps again")
		assert.Empty(t, r.log.lines("the service is silent"))
		for _, p := range probes {
			assert.Zero(t, p.tick, "silence is no outage, so the pause holds")
		}
	})
}

func TestInquiriesKeepOnePaceAcrossLinks(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.service.script = drowsy
		const matches = 1030 // two links
		for range matches {
			r.seat("lockstep", "agent")
		}
		pass(3 * time.Second)
		said := r.said()
		r.cut()
		pass(2 * time.Second)
		assert.InDelta(t, 190, r.said()-said, 11, "100 a second")
		pass(time.Minute)
		assert.Equal(t, matches, r.said()-said)
	})
}

func TestAHumansMoveWakesAMatch(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		p := newProbe()
		tb := r.seatWith(turnProbe{p}, p, "lockstep", "human", "human")
		tb.do(start())
		tb.with(drowsy)
		defer running(tb.Match)()
		pass(time.Hour)
		require.True(t, tb.now().asleep)
		require.NoError(t, <-tb.Submit(lead("red"), "e4"))
		pass(100 * time.Millisecond)
		assert.Equal(t, []string{`0 red owner "e4"`}, tb.inputs())
		assert.EqualValues(t, 2, tb.now().epoch)
	})
}

func TestTheWordAsleepIsIgnoredByAGameThatHasMovedOn(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb := r.seat("realtime", "bot")
		tb.do(start())
		tb.inject(&pb.MatchDownlink{Epoch: 1, Received: 1, Durable: 1, Asleep: true})
		pass(time.Second)
		before := len(tb.now().uplinks)
		pass(2 * time.Second)
		assert.Greater(t, len(tb.now().uplinks), before)
	})
}

func TestARefusedKeyEndsSleepingMatchesToo(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		r.service.script = drowsy
		tb := r.seat("lockstep", "agent")
		pass(3 * time.Second)
		require.True(t, tb.now().asleep)
		r.service.revoked.Store(true)
		r.cut()
		_, err := tb.run(time.Minute)
		assert.ErrorIs(t, err, game.ErrKey)
	})
}

func TestARestartedProcessAttachesToWhatIsWanted(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, _ := r.played(request("realtime", "agent", "bot"))
		r.client.Close()

		var client *game.Client
		dialed, attached := make(chan struct{}), make(chan *game.Match, 9)
		client = r.second(func(cfg *game.Config) {
			cfg.OnWanted = func(id string) {
				<-dialed
				m, err := client.Attach(t.Context(), id, newWorld().definition())
				assert.NoError(t, err)
				attached <- m
			}
		})
		close(dialed)
		defer client.Close()
		for range 3 {
			pass(time.Second)
			tb.want()
		}
		pass(time.Second)
		require.Len(t, attached, 1, "its own match is not offered")
		assert.EqualValues(t, 10, (<-attached).Ticks())
	})
}
