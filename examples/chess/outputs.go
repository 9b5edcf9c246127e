package chess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	laws "github.com/corentings/chess/v2"

	"github.com/seatline/seatline/sdk/go/game"
)

// Observe renders the position three ways, since models differ in which they read best.
func (m *match) Observe(seat game.Seat, _ int64, detail []string) any {
	team := Team(seat.Team)
	o := Observation{
		You: team, Board: diagram(m.board.Position().Board()), Fen: m.board.FEN(), Moves: m.score(),
		Check: ifTrue(m.inCheck()), DrawOffered: ifTrue(m.drawOfferedTo(team)),
		Style: ObservationStyle(cmp.Or(m.styles[team], DirectiveStyleBalanced)),
	}
	if team != m.toMove() {
		return o
	}
	for _, legal := range m.legal {
		o.Legal = append(o.Legal, legal.name)
		if slices.Contains(detail, string(SectionSquares)) {
			o.Options = append(o.Options, ObservationOptionsItem{
				legal.name, legal.S1().String(), legal.S2().String(), ObservationOptionsItemPromotion(legal.Promo().String()),
			})
		}
	}
	return o
}

// ifTrue leaves a false field out.
func ifTrue(set bool) *bool {
	if set {
		return &set
	}
	return nil
}

func (m *match) inCheck() bool { return m.last != nil && m.last.HasTag(laws.Check) }

// diagram spaces the squares, so that each is a token of its own.
func diagram(board *laws.Board) (rows []string) {
	for i, rank := range strings.Split(board.String(), "/") {
		row := fmt.Sprint(8 - i)
		for _, c := range rank {
			if c >= '1' && c <= '8' {
				row += strings.Repeat(" .", int(c-'0'))
			} else {
				row += " " + string(c)
			}
		}
		rows = append(rows, row)
	}
	return append(rows, "  a b c d e f g h")
}

// score writes the game so far, as in "1. e4 e5 2. Nf3".
func (m *match) score() string {
	var words []string
	for i, p := range m.Plies {
		if i%2 == 0 {
			words = append(words, fmt.Sprintf("%d.", i/2+1))
		}
		words = append(words, p.Move)
	}
	return strings.Join(words, " ")
}

// Events tells a side of the other's moves.
func (m *match) Events(seat game.Seat, since int64) (events []any) {
	for i, p := range m.Plies {
		if byWhite := i%2 == 0; int64(p.Tick) <= since || p.Tick < 0 || byWhite == (Team(seat.Team) == TeamWhite) {
			continue
		}
		events = append(events, Event{Tick: p.Tick, Kind: EventKindRivalMoved, Move: &p.Move})
		if p.OffersDraw {
			events = append(events, Event{Tick: p.Tick, Kind: EventKindDrawOffered})
		}
	}
	return events
}

// View is the same for both sides.
func (m *match) View(string) any { return m.ObserverView() }

// ObserverView has the view's schema, since chess hides nothing.
func (m *match) ObserverView() any {
	v := View{Fen: m.board.FEN(), Moves: m.score(), ToMove: m.toMove(), Check: m.inCheck(), Ending: ViewEnding(m.Ending), Winner: m.Winner}
	if m.last != nil {
		v.Last = &ViewLast{m.last.S1().String(), m.last.S2().String()}
	}
	if m.drawOfferedTo(v.ToMove) {
		v.DrawOfferedBy = v.ToMove.rival()
	}
	for _, legal := range m.legal {
		v.Options = append(v.Options, ViewOptionsItem{
			legal.name, legal.S1().String(), legal.S2().String(), ViewOptionsItemPromotion(legal.Promo().String()),
		})
	}
	return v
}

// Report has the whole game, and how it ended.
func (m *match) Report(team string) any {
	lead := 0
	for _, piece := range m.board.Position().Board().SquareMap() {
		if (piece.Color() == laws.White) == (Team(team) == TeamWhite) {
			lead += worth[piece.Type()] / 100
		} else {
			lead -= worth[piece.Type()] / 100
		}
	}
	return Report{Ending: m.Ending, Moves: m.score(), Fen: m.board.FEN(), Material: lead, Refused: m.Refused[Team(team)]}
}
