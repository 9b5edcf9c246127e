package tag

import (
	"slices"

	"github.com/seatline/seatline/examples/tag/watch"
	"github.com/seatline/seatline/sdk/go/game"
)

// watched is a world that shows each change on the page.
type watched struct {
	*world
	show   func(watch.Scene)
	boards map[game.Seat]game.Board
}

func (w *watched) Step() {
	w.world.Step()
	w.show(w.scene())
}

func (w *watched) SetSeatInfo(seat game.Seat, info game.SeatInfo) {
	w.world.SetSeatInfo(seat, info)
	w.show(w.scene())
}

func (w *watched) SetSignals(seat game.Seat, board game.Board) {
	w.boards[seat] = board
	w.show(w.scene())
}

// scene has everything. The page lays the fog over it.
func (w *watched) scene() watch.Scene {
	scene := watch.Scene{Tick: w.tick, Ticks: w.ticks, TickRate: tickRate, SwapIn: w.swapIn, Walls: w.arena.rows()}
	for _, g := range w.gems {
		scene.Gems = append(scene.Gems, watch.Gem{X: g.x, Y: g.y, Value: g.value})
	}
	for _, s := range []*side{w.red, w.blue} {
		shown := watch.Side{Team: string(s.team), Score: s.report.Score, It: s == w.it, Sight: draw('o', func(c cell) bool {
			return slices.ContainsFunc(s.players, func(p *player) bool { return w.arena.sees(p.at, c) })
		})}
		for _, p := range s.players {
			shown.Pieces = append(shown.Pieces, w.piece(p))
			shown.Signals = append(shown.Signals, readSignals(w.boards[game.Seat{Team: string(s.team), Role: string(p.role)}].Sent)...)
		}
		scene.Sides = append(scene.Sides, shown)
	}
	return scene
}

func (w *watched) piece(p *player) watch.Piece {
	next := w.next(p)
	piece := watch.Piece{
		Seat: watch.Seat{
			Role: string(p.role), Name: p.name(), Controller: p.seat.Controller,
			BotLevel: p.seat.BotLevel, Readiness: p.seat.Readiness, LinkDown: p.seat.LinkDown,
		},
		Points: p.points, Frozen: p.frozen > 0,
		Motion: watch.Motion{
			Point: p.at.point(), Next: next.point(), Stride: float64(p.stride) / stepCost,
			Dashing: p.dashing(), Charge: 1 - float64(p.dashIn)/dashCooldown,
		},
		Visible: p.visible, Known: p.knownAt.point(),
	}
	if len(p.stops) > 0 {
		piece.Goal = new(p.stops[0].point())
	}
	if card := p.seat.Card; card != nil {
		piece.Card = new(watch.Card(*card))
	}
	if pause := p.seat.Pause; pause != nil {
		piece.Pause = new(watch.Pause(*pause))
	}
	return piece
}

func (c cell) point() watch.Point { return watch.Point{X: c.x, Y: c.y} }

func (p *player) name() string {
	switch {
	case p.seat.CommanderName != "":
		return p.seat.CommanderName
	case p.seat.Controller == "bot":
		return p.seat.BotLevel + " bot"
	case p.seat.Controller == "human":
		return "You"
	}
	return string(p.team)
}

func (s *side) name() string {
	switch first, last := s.players[0], s.players[len(s.players)-1]; {
	case first == last:
		return first.name()
	case first.name() == last.name():
		return first.name() + "s"
	default:
		return first.name() + " and " + last.name()
	}
}
