package ratings

import (
	"cmp"
	"math"
	"slices"
)

const (
	drawChance = 0.1
	settled    = 1e-6 // a sweep that moves no team further than this is the last
	maxSweeps  = 50
)

// drawMargin is the gap in performance within which a match is drawn, for each square root of its players.
var drawMargin = math.Sqrt2 * math.Erfinv(drawChance) * beta

// message is a Gaussian in natural form, over how far a team's performance lies from what was expected of it.
// The zero value says nothing.
type message struct{ precision, shift float64 }

// node is a team's performance, with the messages from its comparisons with the teams just above and below.
type node struct {
	side
	index        int
	above, below message
}

// given is the belief about the node's performance after the prior and one message.
func (n *node) given(m message) (offset, variance float64) {
	variance = 1 / (1/n.variance + m.precision)
	return m.shift * variance, variance
}

// factorGraph is TrueSkill's expectation propagation, swept down and up the ranking until it settles.
func factorGraph(sides []side) []evidence {
	chain := make([]node, len(sides))
	for i, s := range sides {
		s.variance += float64(s.size) * beta * beta
		chain[i] = node{side: s, index: i}
	}
	// Only neighbours are compared, so the order among tied teams matters a little. It must not be the caller's.
	slices.SortStableFunc(chain, func(a, b node) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.mean, a.mean), cmp.Compare(a.variance, b.variance))
	})
	for range maxSweeps {
		var moved float64
		for k := range len(chain) - 1 {
			moved = max(moved, compare(&chain[k], &chain[k+1]))
		}
		for k := len(chain) - 3; k >= 0; k-- {
			moved = max(moved, compare(&chain[k], &chain[k+1]))
		}
		if moved < settled || len(chain) == 2 {
			break
		}
	}
	all := make([]evidence, len(sides))
	for _, n := range chain {
		offset, variance := n.given(message{n.above.precision + n.below.precision, n.above.shift + n.below.shift})
		all[n.index] = evidence{offset / n.variance, (1 - variance/n.variance) / n.variance}
	}
	return all
}

// compare renews the messages between two neighbours, and returns how far they moved.
func compare(upper, lower *node) float64 {
	upperOffset, upperVariance := upper.given(upper.above)
	lowerOffset, lowerVariance := lower.given(lower.below)
	gap := upper.mean + upperOffset - lower.mean - lowerOffset
	c := math.Sqrt(upperVariance + lowerVariance)
	margin := drawMargin * math.Sqrt(float64(upper.size+lower.size))

	from, to := (margin-gap)/c, math.Inf(1)
	if upper.rank == lower.rank {
		from, to = (-margin-gap)/c, (margin-gap)/c
	}
	mean, lost := truncated(from, to)

	renew := func(m *message, offset, variance, push float64) float64 {
		narrow := lost / (c * c)
		kept := 1 - variance*narrow
		old := *m
		*m = message{narrow / kept, (offset*narrow + push) / kept}
		return variance * max(math.Abs(m.shift-old.shift), math.Abs(m.precision-old.precision))
	}
	return max(renew(&upper.below, upperOffset, upperVariance, mean/c), renew(&lower.above, lowerOffset, lowerVariance, -mean/c))
}
