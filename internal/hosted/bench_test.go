package hosted_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

// bare does next to nothing, so its time is what hosting costs.
const bare = `
function createGame({options}) {
  let tick = 0, piles = {west: 0, east: 0};
  return {
    step() { tick++ },
    apply(seat, intent) { piles[seat.team] += intent.n },
    observe: (seat) => ({tick, pile: piles[seat.team]}),
    events: () => [],
    outcome: () => tick < options.ticks ? "running" : "draw",
    report: (team) => ({pile: piles[team]}),
  };
}
const createBot = () => ({think: () => [{kind: "add", n: 2}]});`

// benchmarkTicks plays two bots, each with an intent on every tick, as far as the match's record.
func benchmarkTicks(b *testing.B, module policyrunner.Program) {
	r := newRig(b, module, lockstep, fmt.Sprintf(`{"ticks":%d}`, b.N), matches.Bot)
	r.match.MaxTicks = int64(b.N)
	b.ReportAllocs()
	b.ResetTimer()
	r.hold()
	require.EqualValues(b, b.N, r.finish().GetTicks())
}

func BenchmarkTick(b *testing.B) { benchmarkTicks(b, js(bare)) }
