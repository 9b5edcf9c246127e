package series

import (
	"iter"
	"slices"
)

// Schedule lists the trials: by scenario, then by seed, then by who sits where.
func (f Frozen) Schedule() (trials []Trial, err error) {
	for _, s := range f.Scenarios {
		for _, seed := range s.Seeds {
			for seating := range f.seatings(len(s.Sides)) {
				if len(trials) == MaxTrials {
					return nil, invalid("the spec makes more than %d trials; use fewer seeds, entrants or permutations", MaxTrials)
				}
				sides := slices.Clone(seating)
				for i := range sides {
					sides[i].Teams = s.Sides[i]
				}
				trials = append(trials, Trial{Number: len(trials) + 1, Scenario: s.Name, Seed: seed, Sides: sides, Disposition: Unplayed})
			}
		}
	}
	return trials, nil
}

// contestants has each entrant once, or once for each of its authoring runs.
func (f Frozen) contestants() (all []Side) {
	for _, e := range f.Entrants {
		runs := f.AuthoringRuns(e)
		for run := min(1, runs); run <= runs; run++ {
			all = append(all, Side{Entrant: e.Name, Run: run})
		}
	}
	return all
}

// seatings yields each way in which one seed is played. What it yields is only lent.
func (f Frozen) seatings(sides int) iter.Seq[[]Side] {
	if len(f.References) > 0 {
		return f.gauntlet(sides)
	}
	all := f.contestants()
	return func(yield func([]Side) bool) {
		// Every order is an arrangement; the others begin from the one that is in the spec's order.
		arrange(len(all), sides, f.Terms.Permutations == "all", nil, func(picked []int) bool {
			turns := 1
			if f.Terms.Permutations == "rotations" {
				turns = sides
			}
			seating := make([]Side, sides)
			for turn := range turns {
				for i, pick := range picked {
					seating[(i+turn)%sides] = all[pick]
				}
				if !yield(seating) {
					return false
				}
			}
			return true
		})
	}
}

// arrange visits each way to pick size of n things, in any order or only in rising order, until visit returns false.
func arrange(n, size int, anyOrder bool, picked []int, visit func([]int) bool) bool {
	if len(picked) == size {
		return visit(picked)
	}
	from, to := 0, n
	if !anyOrder {
		if to = n - (size - len(picked) - 1); len(picked) > 0 {
			from = picked[len(picked)-1] + 1
		}
	}
	for i := from; i < to; i++ {
		if !slices.Contains(picked, i) && !arrange(n, size, anyOrder, append(picked, i), visit) {
			return false
		}
	}
	return true
}

// gauntlet puts each contestant on each side in turn, with one reference on all the others.
func (f Frozen) gauntlet(sides int) iter.Seq[[]Side] {
	places := sides
	if f.Terms.Permutations == "none" {
		places = 1
	}
	return func(yield func([]Side) bool) {
		for _, contestant := range f.contestants() {
			for _, reference := range f.References {
				for place := range places {
					seating := slices.Repeat([]Side{{Entrant: reference.Name}}, sides)
					if seating[place] = contestant; !yield(seating) {
						return
					}
				}
			}
		}
	}
}
