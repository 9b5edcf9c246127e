package ratings

import "math"

// plackettLuce is Weng and Lin's update under the Plackett-Luce model, as in OpenSkill: each place is drawn from
// the teams that are left, with odds that grow exponentially with skill.
func plackettLuce(sides []side) []evidence {
	var spread float64
	for _, s := range sides {
		spread += s.variance + beta*beta
	}
	c := math.Sqrt(spread)

	all := make([]evidence, len(sides))
	odds := make([]float64, len(sides))
	for q, placed := range sides {
		best, tied := math.Inf(-1), 0.0
		for _, s := range sides {
			if s.rank >= placed.rank {
				best = max(best, s.mean)
			}
			if s.rank == placed.rank {
				tied++
			}
		}
		var total float64
		for i, s := range sides {
			odds[i] = 0
			if s.rank >= placed.rank {
				odds[i] = math.Exp((s.mean - best) / c) // against the best, or a wide gap would overflow
				total += odds[i]
			}
		}
		all[q].push += 1 / (tied * c)
		for i, s := range sides {
			p := odds[i] / total
			all[i].push -= p / (tied * c)
			all[i].narrow += math.Sqrt(s.variance) / c * p * (1 - p) / (tied * spread)
		}
	}
	return all
}
