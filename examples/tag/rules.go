package tag

import (
	"math/rand/v2"
	"slices"

	"github.com/seatline/seatline/sdk/go/game"
)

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

type gem struct {
	cell
	value int
}

// player is one side's state.
type player struct {
	team   Team
	facing int
	rival  *player
	seat   game.SeatInfo
	style  DirectiveStyle
	noDash bool

	at                     cell
	stride, frozen, dashIn int
	stops                  []cell // the order; while chasing, the place to search
	chasing                bool

	rivalAt      cell
	rivalSeenAt  int
	rivalVisible bool

	report Report
	events []Event
}

func (p *player) dashing() bool { return p.dashIn > dashCooldown-dashTicks }

// world is one match of Tag.
type world struct {
	arena       *arena
	rng         *rand.Rand
	tick, ticks int
	players     [2]*player
	it          *player
	swapIn      int
	gems        []gem
}

func newWorld(seed int64, ticks int) *world {
	w := &world{rng: rand.New(rand.NewPCG(uint64(seed), 0)), ticks: ticks, swapIn: swapTicks}
	w.arena = newArena(w.rng)
	red := &player{team: TeamRed, facing: 1, at: redStart, style: DirectiveStyleBalanced}
	blue := &player{team: TeamBlue, facing: -1, at: redStart.opposite(), style: DirectiveStyleBalanced}
	red.rival, red.rivalAt, blue.rival, blue.rivalAt = blue, blue.at, red, red.at
	w.players = [2]*player{red, blue}
	w.it = w.players[w.rng.IntN(2)]
	for _, value := range gemValues {
		w.gems = append(w.gems, gem{w.freeCell(), value})
	}
	return w
}

// Step advances the match by one tick.
func (w *world) Step() {
	w.tick++
	for _, p := range w.players {
		// The SDK has had every event from before the last tick.
		p.events = slices.DeleteFunc(p.events, func(e Event) bool { return e.Tick < w.tick-1 })
		w.walk(p)
	}
	w.look()
	w.takeGem(w.it.rival)

	if w.swapIn--; w.it.frozen == 0 && squared(w.it.at, w.it.rival.at) <= 1 {
		w.it.report.Score += tagPoints
		w.it.report.Tags++
		w.swap(tagPoints)
	} else if w.swapIn == 0 {
		w.swap(0)
	}
}

// walk reads only what the player knew before this tick, so the order of the two does not matter.
func (w *world) walk(p *player) {
	stride := runnerStride
	if p == w.it {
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
	if w.passStops(p); len(p.stops) == 0 {
		p.report.IdleTicks++
		return
	}
	if p.stride += stride; p.stride >= stepCost {
		p.stride -= stepCost
		p.at = w.arena.toward(p.at, p.stops[0], p.facing)
		w.passStops(p)
	}
}

func (w *world) passStops(p *player) {
	for len(p.stops) > 0 && p.stops[0] == p.at {
		if p.stops = p.stops[1:]; len(p.stops) == 0 && !p.chasing {
			w.tell(p, EventKindArrived, p.at, 0)
		}
	}
}

// steerChase follows fresh news of the rival, and otherwise searches where a runner would go.
func (w *world) steerChase(p *player) {
	if p.rivalSeenAt == w.tick-1 {
		p.stops = []cell{p.rivalAt}
	}
	if len(p.stops) == 0 {
		p.stops = []cell{w.gems[w.tick%len(w.gems)].cell}
	}
}

func (w *world) look() {
	visible := w.arena.sees(w.it.at, w.it.rival.at)
	for _, p := range w.players {
		if visible {
			w.reveal(p.rival)
			if !p.rivalVisible {
				w.tell(p, EventKindSpotted, p.rival.at, 0)
			}
		}
		p.rivalVisible = visible
	}
}

func (w *world) reveal(p *player) { p.rival.rivalAt, p.rival.rivalSeenAt = p.at, w.tick }

func (w *world) takeGem(runner *player) {
	i := slices.IndexFunc(w.gems, func(g gem) bool { return g.cell == runner.at })
	if i < 0 {
		return
	}
	value := w.gems[i].value
	runner.report.Score += value
	runner.report.Gems++
	w.reveal(runner)
	w.tell(runner, EventKindGem, runner.at, value)
	w.tell(runner.rival, EventKindRivalGem, runner.at, value)
	w.gems[i].cell = w.freeCell()
}

func (w *world) freeCell() cell {
	for {
		c := cell{w.rng.IntN(width), w.rng.IntN(height)}
		if w.arena.open(c) && !slices.ContainsFunc(w.gems, func(g gem) bool { return g.cell == c }) &&
			min(w.arena.steps(w.players[0].at, c), w.arena.steps(w.players[1].at, c)) >= gemClearance {
			return c
		}
	}
}

func (w *world) swap(points int) {
	w.it, w.swapIn = w.it.rival, swapTicks
	w.it.frozen = freezeTicks
	for _, p := range w.players {
		w.reveal(p)
		if p.chasing {
			p.chasing, p.stops = false, nil
		}
	}
	w.tell(w.it, EventKindNowIt, w.it.at, points)
	w.tell(w.it.rival, EventKindNowRunning, w.it.rival.at, points)
}

func (w *world) tell(p *player, kind EventKind, at cell, points int) {
	p.events = append(p.events, Event{Tick: w.tick, Kind: kind, X: at.x, Y: at.y, Points: points})
}
