package results

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/seatline/seatline/internal/bench/series"
)

const resamples = 1000

// share is what one entrant made of one block.
type share struct {
	block         int
	points, sides float64
}

// bootstrap gives each name's score in every resample, sorted, or none if it has fewer than two blocks.
// The trials of one scenario and seed share their luck, so they are drawn together. The draws come from the
// comparisonHash: series that can be compared get the same ones.
func (r *Results) bootstrap(names []string) [][]float64 {
	shares, blocks := r.shares(names)
	seed := sha256.Sum256([]byte(r.Series.ComparisonHash))
	random := rand.NewPCG(binary.BigEndian.Uint64(seed[:]), binary.BigEndian.Uint64(seed[8:]))
	scores, drawn := make([][]float64, len(names)), make([]float64, blocks)
	for range resamples {
		clear(drawn)
		for range blocks {
			drawn[(random.Uint64()>>32)*uint64(blocks)>>32]++ // unlike IntN, this cannot change with Go's version
		}
		for i, own := range shares {
			var earned, sides float64
			for _, s := range own {
				earned += drawn[s.block] * s.points
				sides += drawn[s.block] * s.sides
			}
			if len(own) > 1 && sides > 0 {
				scores[i] = append(scores[i], earned/sides)
			}
		}
	}
	for _, own := range scores {
		slices.Sort(own)
	}
	return scores
}

// shares numbers the blocks that have a final trial in the order of the schedule, and sums each name's part in each.
func (r *Results) shares(names []string) ([][]share, int) {
	type key struct {
		scenario string
		seed     int64
	}
	blocks, places, shares := map[key]int{}, map[[2]int]int{}, make([][]share, len(names))
	for t, side := range r.played {
		if t.Disposition != series.Final {
			continue
		}
		block, known := blocks[key{t.Scenario, t.Seed}]
		if !known {
			block = len(blocks)
			blocks[key{t.Scenario, t.Seed}] = block
		}
		who := slices.Index(names, side.Entrant)
		place, known := places[[2]int{who, block}]
		if !known {
			place = len(shares[who])
			places[[2]int{who, block}], shares[who] = place, append(shares[who], share{block: block})
		}
		shares[who][place].points += points[side.Outcome]
		shares[who][place].sides++
	}
	return shares, len(blocks)
}
