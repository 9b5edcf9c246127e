package tag

// walk reads only what the piece knew before this tick, so the order of the pieces does not matter.
func (w *world) walk(p *player) {
	stride := runnerStride
	if p.side == w.it {
		stride = itStride
	}
	if p.dashing() {
		stride *= 2
	}
	p.dashIn = max(0, p.dashIn-1)
	if p.frozen > 0 {
		p.frozen--
		return
	}
	if p.chasing {
		w.steerChase(p)
	}
	if w.passStops(p); len(p.stops) == 0 && w.next(p) == p.at {
		p.heading = cell{} // It has met a wall.
		p.report.IdleTicks++
		return
	}
	if p.stride += stride; p.stride >= stepCost {
		p.stride -= stepCost
		next := w.next(p)
		p.at, p.wentAcross = next, next.x != p.at.x
		w.passStops(p)
	}
}

// next is where a piece's order takes it with its next step.
func (w *world) next(p *player) cell {
	if len(p.stops) > 0 {
		return w.arena.toward(p.at, p.stops[0], p.facing)
	}
	steps := [2]cell{{p.heading.x, 0}, {0, p.heading.y}}
	if p.wentAcross {
		steps[0], steps[1] = steps[1], steps[0]
	}
	for _, step := range steps {
		if next := p.at.plus(step); next != p.at && w.arena.open(next) {
			return next
		}
	}
	return p.at
}

func (w *world) passStops(p *player) {
	for len(p.stops) > 0 && p.stops[0] == p.at {
		if p.stops = p.stops[1:]; len(p.stops) == 0 && !p.chasing {
			w.tell(EventKindArrived, p.at, 0, p)
		}
	}
}

// steerChase follows fresh news of a rival, and otherwise searches where a runner would go.
func (w *world) steerChase(p *player) {
	if rival, _ := p.rivals(); rival.seenAt == w.tick-1 {
		p.stops = []cell{rival.knownAt}
	}
	if len(p.stops) == 0 {
		p.stops = []cell{w.gems[w.tick%len(w.gems)].cell}
	}
}
