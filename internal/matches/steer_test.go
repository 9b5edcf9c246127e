package matches_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

const steerable = `
const modes = { SECRETrest: {}, rush: { params: { n: { t: "int", min: 1, max: 9 } } } }
const defaultDirective = { mode: "SECRETrest" }
function think(obs, { mode, params }) { return [{ kind: "step", n: mode == "rush" ? params.n : 0 }] }`

func (r *rig) directing(mode, params string, ttl int64) func() (matches.Directed, error) {
	return func() (matches.Directed, error) {
		return r.Direct(r.t.Context(), matches.DirectRequest{Caller: r.caller(), Mode: mode, Params: []byte(params), TTLTicks: ttl})
	}
}

func TestDirectiveLastsExactlyItsTicks(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(steerable)
		r.play(tickLength)
		r.requireJSON(`{"ok":true,"directive":{"mode":"rush","params":{"n":5}},"until":4}`, must(r, r.directing("rush", `{"n":5.0}`, 3)))
		r.play(2 * tickLength)
		require.EqualValues(t, 4, r.policy().Policy.Until)
		r.play(3 * tickLength)
		require.Equal(t, []string{step(0), step(5), step(5), step(5), step(0), step(0)}, r.game.applied)
		require.Nil(t, r.policy().Policy.Steering)
	})
}

func TestDirectiveOutlivesABadOneAndAHolderButNotADeploy(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(steerable)
		require.True(t, must(r, r.directing("rush", `{"n":7}`, 0)).OK)
		require.Equal(t, "range", must(r, r.directing("rush", `{"n":10}`, 0)).Violation.Code)
		require.Equal(t, "mode", must(r, r.directing("flee", `{}`, 0)).Violation.Path)
		r.release()
		r.running.Wait()
		r.hold()
		r.exchange()
		r.play(tickLength)
		r.deploy(steerable)
		r.play(tickLength)
		require.Equal(t, []string{step(7), step(0)}, r.game.applied)
	})
}

func TestDirectNeedsAPolicyWithModes(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(stepper)
		_, err := finish(r, begin(r.directing("rush", `{}`, 0)))
		require.True(t, fault.Is(err, fault.ModeUnavailable))
	})
}
