package tag

import (
	"fmt"
	"hash/fnv"
)

// View is what a side's spectators see: no more than its pieces know.
func (w *world) View(team string) any {
	s := w.side(team)
	view := View{Tick: w.tick, Score: s.report.Score, RivalScore: s.rival.report.Score, It: w.it.team}
	for _, p := range w.players {
		at := p.knownAt
		if p.side == s {
			at = p.at
		}
		view.Pieces = append(view.Pieces, ViewPiecesItem{Team: p.team, Role: p.role, X: at.x, Y: at.y})
	}
	return view
}

// ObserverView sees through the fog.
func (w *world) ObserverView() any {
	view := Observer{Tick: w.tick, RedScore: w.red.report.Score, BlueScore: w.blue.report.Score, It: w.it.team}
	for _, p := range w.players {
		view.Pieces = append(view.Pieces, ObserverPiecesItem{Team: p.team, Role: p.role, X: p.at.x, Y: p.at.y})
	}
	return view
}

// Digest covers all that a later tick depends on. The walls follow from the seed.
func (w *world) Digest() uint64 {
	h := fnv.New64a()
	fmt.Fprintln(h, w.tick, w.swapIn, w.it.team, w.gems, *w.dice, w.red.report, w.blue.report)
	for _, p := range w.players {
		fmt.Fprintln(h, p.at, p.stride, p.frozen, p.dashIn, p.stops, p.chasing, p.heading, p.wentAcross, p.knownAt, p.seenAt, p.visible)
	}
	return h.Sum64()
}
