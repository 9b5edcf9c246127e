package tag

import (
	"github.com/seatline/seatline/examples/tag/watch"
	"github.com/seatline/seatline/sdk/go/game"
)

// watched is a world that shows each change on a watch page.
type watched struct {
	*world
	page *watch.Page
}

func (w watched) Step() {
	w.world.Step()
	w.page.Show(w.scene())
}

func (w watched) SetSeatInfo(seat game.Seat, info game.SeatInfo) {
	w.world.SetSeatInfo(seat, info)
	w.page.Show(w.scene())
}

// scene is the all-seeing view, which no agent gets.
func (w *world) scene() watch.Scene {
	scene := watch.Scene{Tick: w.tick, Ticks: w.ticks, TickRate: tickRate, SwapIn: w.swapIn, Walls: w.arena.rows()}
	for _, g := range w.gems {
		scene.Gems = append(scene.Gems, watch.Gem{X: g.x, Y: g.y, Value: g.value})
	}
	for _, p := range w.players {
		side := watch.Side{
			Team: string(p.team), Name: p.name(), Controller: p.seat.Controller, Driver: p.seat.Driver,
			BotLevel: p.seat.BotLevel, Readiness: p.seat.Readiness, LinkDown: p.seat.LinkDown,
			X: p.at.x, Y: p.at.y, Score: p.report.Score, Tags: p.report.Tags,
			It: p == w.it, Frozen: p.frozen > 0, Dashing: p.dashing(),
			Sight: draw('o', func(c cell) bool { return w.arena.sees(p.at, c) }),
		}
		if len(p.stops) > 0 {
			side.Goal = &watch.Point{X: p.stops[0].x, Y: p.stops[0].y}
		}
		scene.Sides = append(scene.Sides, side)
	}
	return scene
}

func (p *player) name() string {
	switch {
	case p.seat.CommanderName != "":
		return p.seat.CommanderName
	case p.seat.Controller == "bot":
		return p.seat.BotLevel + " bot"
	}
	return string(p.team)
}
