//go:build full && unix

package e2e

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAMatchOutlivesItsProcesses(t *testing.T) {
	t.Parallel()
	killAPI := func(d *deployment) {
		d.api.kill()
		d.front.retarget(d.start("api").address)
	}
	for name, c := range map[string]struct {
		carrier string
		fail    func(*deployment)
	}{
		"kill -9 of the worker": {"websocket", func(d *deployment) {
			d.worker.kill()
			d.start("worker")
		}},
		"SIGTERM to the worker": {"grpc", func(d *deployment) {
			d.start("worker")
			d.worker.signal(syscall.SIGTERM)
			assert.Zero(d.t, d.worker.wait())
		}},
		"kill -9 of the api": {"websocket", killAPI},
		"kill -9 of both": {"unary", func(d *deployment) {
			d.worker.kill()
			killAPI(d)
			d.start("worker")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := deploy(t)
			link := newProxy(t, d.front.address, roundTrip)
			tb := hostTag(t, d.newStudio(t).via(link), 480, "--carrier", c.carrier)
			agent := tb.connect(t)
			deployPolicy(t, agent, stampPolicy)
			agent.Begin()
			calls := newLedger(t, agent)
			calls.play(3)

			// The process dies knowing of a move that the game has not yet reported.
			link.set(stalled, flowing)
			calls.send()
			agent.OK("game_wait", args{"seconds": 0.3})
			c.fail(d)
			link.set(flowing, flowing)

			calls.play(3)
			recovered := number(t, agent.OK("game_observe", nil), "observation.tick")
			calls.repeatAll()
			awaitEnd(t, agent)

			played := tb.finalRecord()
			calls.check(played)
			requireStampsInOrder(t, played)
			policy := played.from("policy")
			assert.Greater(t, policy[len(policy)-1].tick, recovered, "the policy did not play on")
		})
	}
}
