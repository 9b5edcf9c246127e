package matches_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
)

const counting = `let n = 100; function think() { return [{kind: "step", n: ++n}] }`

func (r *rig) sleep() (d time.Duration) {
	r.store.with(func() { d = r.store.sleep })
	return d
}

func TestAnIdleMatchSleepsWithItsPolicysMemory(t *testing.T) {
	richly(t, func(r *rig) {
		calls := 0
		r.configure = func(cfg *matches.Config) {
			cfg.Manifest, cfg.CallGame = rich, func() { r.store.with(func() { calls++ }) }
		}
		r.set(mandate("", "pause"))
		r.begin()
		r.deploy(counting)
		r.play(2 * time.Minute)
		require.False(t, r.game.asleep, "a game that does not say idle might not hear that it is wanted")
		last := r.game.applied[len(r.game.applied)-1]

		r.game.idle = true
		r.play(10 * time.Second)
		require.True(t, r.game.asleep)
		require.Equal(t, 2*time.Minute, r.sleep(), "it must look for its game within abandonAfter")
		_, err := r.observing()
		require.ErrorIs(t, err, matches.ErrGone)

		r.hold()
		time.Sleep(2500 * time.Millisecond)
		r.store.with(func() { require.Equal(t, 3, calls) })
		r.exchange()
		require.Equal(t, "paused", r.game.seat.GetDriver(), "waking does not make an agent present")
		r.game.idle, r.game.applied = false, nil
		require.Zero(t, r.policy().Policy.Restarts)
		r.play(time.Second)
		var n int
		_, err = fmt.Sscanf(last, `{"kind":"step","n":%d}`, &n)
		require.NoError(t, err)
		require.Equal(t, step(n+1), r.game.applied[0])
	})
}

func TestADrainKeepsAPolicysMemoryAndADeathDoesNot(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(counting)
		r.play(time.Second)
		r.release()
		r.running.Wait()
		r.hold()
		r.play(3 * time.Second)
		for i, intent := range r.game.applied {
			require.Equal(t, step(101+i), intent)
		}
		require.Greater(t, len(r.game.applied), 30)

		r.hold()
		r.game.applied = nil
		r.play(time.Second)
		require.Contains(t, r.game.applied, step(101))
		require.Equal(t, 1, r.policy().Policy.Restarts)
	})
}

func TestAMatchWhoseGameHasGoneSleepsUntilItIsAbandoned(t *testing.T) {
	bubble(t, func(r *rig) {
		r.game.lockstep = true
		r.configure = func(cfg *matches.Config) { cfg.AbandonAfter = 60 * time.Hour }
		r.begin()
		began := time.Now()
		holders := 1
		for r.running.Wait(); r.store.ended() == nil; r.running.Wait() {
			time.Sleep(r.sleep())
			holders++
			r.hold()
		}
		require.Equal(t, "interrupted", r.store.ended().Result.GetDisposition())
		require.Equal(t, 4, holders, "once a day, and at the deadline")
		require.InDelta(t, 60, time.Since(began).Hours(), 0.1)
	})
}

func TestAPersistentWorldOnlySleeps(t *testing.T) {
	bubble(t, func(r *rig) {
		r.configure = func(cfg *matches.Config) { cfg.Persistent = &pb.Persistence{CheckpointTicks: 10, Checkpoints: 2} }
		r.begin()
		for range 3 {
			r.running.Wait()
			require.Nil(t, r.store.ended())
			time.Sleep(r.sleep())
			r.hold()
		}
		r.exchange()
		require.Equal(t, []string{"ok"}, r.act("", step(1)))
	})
}
