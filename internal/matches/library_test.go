package matches_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matches"
)

func always(n string) string { return `function think() { return [{kind: "step", n: ` + n + `}] }` }

func TestRollbackHoldsThroughATakeover(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(always("1"))
		r.deploy(always("2"))
		r.play(3 * time.Second)
		require.Equal(t, 1, r.field(matches.Candidate{Version: 1}).Version)
		r.hold() // whose snapshot still has version 2
		r.exchange()
		r.play(tickLength)
		require.Equal(t, step(1), r.game.applied[len(r.game.applied)-1])
	})
}

func TestForeignPolicysTextNeverReachesTheAgent(t *testing.T) {
	for foreign, leaks := range map[bool]bool{false: true, true: false} {
		bubble(t, func(r *rig) {
			r.begin()
			field := func(code string) matches.Deployed {
				p := script(code, "hash")
				p.Foreign = foreign
				return r.field(matches.Candidate{Imported: &p})
			}
			seen := []any{
				field(`SECRET`),
				field(`log("SECRET"); throw 1`),
				field(`function think() { throw new Error("SECRET") }`),
				field(`log("SECRET"); function think({tick}) { if (tick) throw 1; return [] }`),
			}
			r.play(tickLength)
			seen = append(seen, r.policy())
			field(`function think({tick}) { if (tick > 1) throw "SECRET"; return [] }`)
			r.play(tickLength)
			seen = append(seen, r.policy())
			field(steerable)
			seen = append(seen, r.policy(), must(r, r.directing("flee", `{}`, 0)))
			for i, result := range seen {
				text, err := json.Marshal(result)
				require.NoError(t, err)
				if leaks {
					require.Contains(t, string(text), "SECRET", "result %d of the agent's own policy", i)
				} else {
					require.NotContains(t, string(text), "SECRET", "result %d", i)
				}
			}
		})
	}
}

func (r *rig) withNoAgent() {
	r.revise(func(o *matches.Occupant) { o.Controller, o.Credentialed = matches.Policy, false })
}

func TestPolicySeatKeepsThePolicyThatStarted(t *testing.T) {
	bubble(t, func(r *rig) {
		r.withNoAgent()
		r.save(always("1"), "hash", matches.Pending)
		r.hold()
		r.exchange()
		require.True(t, r.game.started, "a policy that passes its probe is ready")
		r.save(always("2"), "hash", matches.Passed)
		r.play(3 * time.Second)
		r.hold()
		r.play(time.Minute)
		require.Equal(t, "policy", r.game.seat.GetDriver())
		require.NotContains(t, r.game.applied, step(2))
		require.Greater(t, len(r.game.applied), 600)
	})
}

func TestHostedActIsStoredBeforeItIsAcknowledged(t *testing.T) {
	bubble(t, func(r *rig) {
		r.hosted = true
		r.begin()
		require.Equal(t, []string{"ok"}, r.act("", step(1)))
		require.Len(t, r.store.record(), 1)

		r.store.with(func() { r.store.down = errors.New("away") })
		require.Equal(t, []string{"unconfirmed", "invalid"}, r.act("k", step(2), `{}`))
		require.Equal(t, []string{"unconfirmed", "invalid"}, r.act("k", step(2), `{}`))
		r.store.with(func() { r.store.down = nil })
		require.Equal(t, []string{"ok", "invalid"}, r.act("k", step(2), `{}`))
		require.Len(t, r.store.record(), 2)
	})
}

func TestLockstepGameWaitsForItsPolicyAfterATakeover(t *testing.T) {
	bubble(t, func(r *rig) {
		r.game.lockstep = true
		r.withNoAgent()
		r.save(stepper, "hash", matches.Passed)
		r.hold()
		r.play(3 * time.Second)
		r.hold()
		r.game.read()
		require.NoError(t, r.Deliver(r.game, r.game.uplink()))
		synctest.Wait()
		r.game.read()
		require.False(t, r.game.started, "the policy still lacks its match data")
		r.exchange()
		require.True(t, r.game.started && r.game.feed.GetEvery() == 1)
	})
}

func TestPolicySeatStartsOnAnOlderVersionThatWorks(t *testing.T) {
	bubble(t, func(r *rig) {
		r.withNoAgent()
		r.save(always("1"), "hash", matches.Passed)
		r.save(`function think() { throw 1 }`, "hash", matches.Pending)
		r.hold()
		r.exchange()
		r.play(tickLength)
		require.Equal(t, []string{step(1)}, r.game.applied)
	})
}

func TestTurnPassesToTheAgentWhenItsPolicyGivesUp(t *testing.T) {
	bubble(t, func(r *rig) {
		r.game.lockstep = true
		r.begin()
		r.deploy(`function think({tick}) { for (const a = []; tick;) a.push(new Uint8Array(1 << 20)); return [] }`)
		wait := begin(r.waiting(time.Minute))
		r.play(time.Second)
		require.True(t, wait.returned())
		require.Equal(t, "turn", wait.value.News.Wake)
	})
}

func TestControlCharactersCannotSwellAStatus(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(`function think({tick}) { for (let i = 0; i < 9; i++) log("\x01".repeat(200)); if (tick) throw "\x02".repeat(5000); return [] }`)
		r.play(time.Second)
		text, err := json.Marshal(r.policy())
		require.NoError(t, err)
		require.Less(t, len(text), 5000)
	})
}
