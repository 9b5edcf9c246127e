package ladders_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/ladders/ladderstest"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store/storetest"
)

// BenchmarkLadder logs duels among a tenth as many commanders, and times what a reader meets. Give it -benchtime 200x.
func BenchmarkLadder(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			r, random := newRig(b, storetest.New(b)), rand.New(rand.NewPCG(1, 1))
			duel := func() ladderstest.Match {
				a := random.IntN(size / 10)
				return played(fmt.Sprintf("c_%026d > c_%026d", a, (a+1+random.IntN(size/10-1))%(size/10)))
			}
			batch := make([]ladderstest.Match, 500)
			var first ladderstest.Match
			for n := range size / len(batch) {
				for i := range batch {
					batch[i] = duel()
				}
				if r.add(batch...); n == 0 {
					first = batch[0]
				}
			}
			catchUp := func() float64 {
				began := time.Now()
				r.refresh()
				return time.Since(began).Seconds() * 1000
			}
			figures := map[string]float64{"build-ms": catchUp()}
			r.add(duel())
			figures["one-more-ms"] = catchUp()
			r.add(batch[400].Amended(int64(2*(size-100)), entry.Verdict{Weight: 1}))
			figures["amend-recent-ms"] = catchUp()
			r.add(first.Amended(0, entry.Verdict{Weight: 1}))
			figures["amend-first-ms"] = catchUp()

			var times []time.Duration
			var after string
			for b.Loop() {
				began := time.Now()
				r.refresh()
				rungs, err := r.Rungs(b.Context(), r.tenant, ladders.Ladder{Game: game, Pool: entry.DefaultPool}, after, 50)
				require.NoError(b, err)
				if after, times = "", append(times, time.Since(began)); len(rungs) == 50 {
					after = rungs[49].Cursor
				}
			}
			slices.Sort(times)
			figures["page-p95-ms"] = times[len(times)*95/100].Seconds() * 1000
			for unit, figure := range figures {
				b.ReportMetric(figure, unit)
			}
		})
	}
}
