package tag

import "slices"

// The manifest's rules topic states these numbers; change both together.
const (
	tickRate     = 20
	defaultTicks = 60 * tickRate
	stepCost     = 100
	runnerStride = 25
	itStride     = 27
	dashTicks    = 12
	dashCooldown = 100
	swapTicks    = 200
	freezeTicks  = 30
	tagPoints    = 5
	gemClearance = 4
)

var gemValues = [...]int{3, 1, 1, 1, 1, 1}

// Step advances the match by one tick.
func (w *world) Step() {
	w.tick++
	for _, p := range w.players {
		// The SDK has had every event from before the last tick.
		p.events = slices.DeleteFunc(p.events, func(e Event) bool { return e.Tick < w.tick-1 })
		w.walk(p)
	}
	w.look()
	for _, runner := range w.it.rival.players {
		w.takeGem(runner)
	}

	w.swapIn--
	if i := slices.IndexFunc(w.it.players, (*player).tags); i >= 0 {
		w.it.players[i].score(tagPoints)
		w.it.report.Tags++
		w.swap(tagPoints)
	} else if w.swapIn == 0 {
		w.swap(0)
	}
}

func (p *player) tags() bool {
	return p.frozen == 0 && slices.ContainsFunc(p.rival.players, func(r *player) bool { return squared(p.at, r.at) <= 1 })
}

func (p *player) score(points int) {
	p.points += points
	p.report.Score += points
}

func (w *world) look() {
	for _, p := range w.players {
		visible := slices.ContainsFunc(p.rival.players, func(r *player) bool { return w.arena.sees(r.at, p.at) })
		if visible {
			w.reveal(p)
			if !p.visible {
				w.tell(EventKindSpotted, p.at, 0, p.rival.players...)
			}
		}
		p.visible = visible
	}
}

func (w *world) reveal(p *player) { p.knownAt, p.seenAt = p.at, w.tick }

func (w *world) takeGem(runner *player) {
	i := slices.IndexFunc(w.gems, func(g gem) bool { return g.cell == runner.at })
	if i < 0 {
		return
	}
	value := w.gems[i].value
	runner.score(value)
	runner.report.Gems++
	w.reveal(runner)
	w.tell(EventKindGem, runner.at, value, runner.players...)
	w.tell(EventKindRivalGem, runner.at, value, runner.rival.players...)
	w.gems[i].cell = w.freeCell()
}

func (w *world) freeCell() cell {
	for {
		c := cell{w.rng.IntN(width), w.rng.IntN(height)}
		if w.arena.open(c) && !slices.ContainsFunc(w.gems, func(g gem) bool { return g.cell == c }) &&
			!slices.ContainsFunc(w.players, func(p *player) bool { return w.arena.steps(p.at, c) < gemClearance }) {
			return c
		}
	}
}

func (w *world) swap(points int) {
	w.it, w.swapIn = w.it.rival, swapTicks
	for _, p := range w.players {
		w.reveal(p)
		if p.chasing {
			p.chasing, p.stops = false, nil
		}
		if p.side == w.it {
			p.frozen = freezeTicks
			w.tell(EventKindNowIt, p.at, points, p)
		} else {
			w.tell(EventKindNowRunning, p.at, points, p)
		}
	}
}

func (w *world) tell(kind EventKind, at cell, points int, whom ...*player) {
	for _, p := range whom {
		p.events = append(p.events, Event{Tick: w.tick, Kind: kind, X: at.x, Y: at.y, Points: points})
	}
}
