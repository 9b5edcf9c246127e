package matches_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matches"
)

func TestRepeatAtANewHolder(t *testing.T) {
	for key, applications := range map[string]int{"the same": 1, "another": 2} {
		t.Run(key+" key", func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.begin()
				require.False(t, begin(r.acting("the same", 0, step(1))).returned())
				r.game.read() // applied, but the holder dies before it hears so or saves
				r.hold()
				require.Equal(t, []string{"ok"}, r.act(key, step(1)))
				require.Len(t, r.game.applied, applications)
			})
		})
	}
}

func TestOldEpochsIntentExpires(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.play(time.Second)
		r.event(`{"tick":1,"kind":"hit"}`) // so that a save follows
		r.exchange()
		r.cut = true
		require.Equal(t, []string{"unconfirmed"}, r.act("k", step(1)))
		r.game.inbox, r.cut = nil, false
		r.hold()
		require.Equal(t, []string{"expired"}, r.act("k", step(1)))
		require.Empty(t, r.game.applied)
		require.Len(t, must(r, r.waiting(0)).News.Events.Events, 1, "unread events move with the match")
	})
}

func TestFencedHolderStops(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		old := r.Match
		wait := begin(r.waiting(time.Minute))
		r.hold()
		r.exchange()
		require.NoError(t, old.Deliver(&game{}, r.game.uplink()))
		require.True(t, wait.returned())
		require.ErrorIs(t, wait.err, matches.ErrGone)
		require.ErrorIs(t, old.Deliver(&game{}, r.game.uplink()), matches.ErrGone)
	})
}

func TestReleaseSavesEverything(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.act("", step(1))
		require.Empty(t, r.store.record())
		r.release()
		r.running.Wait()
		require.Len(t, r.store.record(), 1)
	})
}

func TestPlayGoesOnWhileTheStoreIsAway(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(stepper)
		r.policy() // reads the roster's new revision
		r.store.with(func() { r.store.down = errors.New("away") })
		r.play(10 * time.Second)
		require.Len(t, r.game.applied, 100)
		require.Zero(t, r.game.durable, "the game must keep its frames")

		for _, team := range duel.Teams.Values {
			r.outcome(team, matches.Draw)
		}
		r.exchange()
		require.Equal(t, matches.Running, must(r, r.waiting(time.Second)).News.Outcome, "nobody hears of an end that is not stored")
		require.Nil(t, r.game.result)

		r.store.with(func() { r.store.down = nil })
		r.play(time.Second)
		require.NotNil(t, r.game.result)
		require.Len(t, r.store.record(), 100)
	})
}

// Whatever fails, and whenever: an ack of ok means applied once, any other means never, and the record is what the game did.
func TestExactlyOnceUnderFaults(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			bubble(t, func(r *rig) {
				random := rand.New(rand.NewPCG(seed, 0))
				r.begin()
				const first, last = 100, 160
				for n := first; n < last; n++ {
					begin(r.acting(fmt.Sprint(n), 0, step(n))).returned()
					if random.IntN(2) == 0 {
						r.game.read()
					}
					switch random.IntN(8) {
					case 0:
						r.hold()
					case 1:
						r.release()
						r.hold()
					case 2:
						r.cut = !r.cut
					}
					r.play(time.Duration(random.IntN(15)) * tickLength)
				}
				r.cut = false
				for n := first; n < last; n++ {
					r.play(tickLength)
					code := r.act(fmt.Sprint(n), step(n))[0]
					times := len(slices.DeleteFunc(slices.Clone(r.game.applied), func(intent string) bool { return intent != step(n) }))
					require.Contains(t, []string{"ok 1", "expired 0", "rate_limited 0"}, fmt.Sprint(code, " ", times), "intent %d", n)
				}
				r.play(6 * time.Second)
				var recorded []string
				for _, line := range r.store.record() {
					recorded = append(recorded, line[strings.Index(line, "{"):strings.Index(line, "}")+1])
				}
				require.Equal(t, r.game.applied, recorded)
			})
		})
	}
}
