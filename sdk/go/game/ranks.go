package game

import (
	"cmp"
	"slices"
)

// ranks places teams as the service will. Allies stand where their best team does, and a rank is one more
// than the number of sides ahead: two against two gives 1, 1, 2, 2, and four alone can give 1, 2, 2, 4.
func ranks(teams []*team, alliances [][]string) map[string]int {
	compare := byOutcome
	if !slices.ContainsFunc(teams, func(t *team) bool { return t.rank <= 0 }) {
		compare = func(a, b *team) int { return cmp.Compare(a.rank, b.rank) }
	}
	sideOf := func(t *team) int {
		if i := slices.IndexFunc(alliances, func(allies []string) bool { return slices.Contains(allies, t.name) }); i >= 0 {
			return i
		}
		return len(alliances) + slices.Index(teams, t)
	}
	best := map[int]*team{}
	for _, t := range teams {
		if side := sideOf(t); best[side] == nil || compare(t, best[side]) < 0 {
			best[side] = t
		}
	}
	places := make(map[string]int, len(teams))
	for _, t := range teams {
		places[t.name] = 1
		for _, other := range best {
			if compare(other, best[sideOf(t)]) < 0 {
				places[t.name]++
			}
		}
	}
	return places
}

// byOutcome puts wins before draws before losses. It is better to win sooner, and to lose later.
func byOutcome(a, b *team) int {
	order := []Outcome{Win, Draw, Loss}
	switch {
	case a.outcome != b.outcome:
		return cmp.Compare(slices.Index(order, a.outcome), slices.Index(order, b.outcome))
	case a.outAt == b.outAt && a.rank > 0 && b.rank > 0:
		return cmp.Compare(a.rank, b.rank)
	case a.outcome == Win:
		return cmp.Compare(a.outAt, b.outAt)
	case a.outcome == Loss:
		return cmp.Compare(b.outAt, a.outAt)
	}
	return 0
}
