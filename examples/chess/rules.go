package chess

import (
	"fmt"
	"slices"
	"strings"

	laws "github.com/corentings/chess/v2"

	"github.com/seatline/seatline/sdk/go/game"
)

// patience is how many ticks a side may let go by on its turn. A match does not tick while it awaits an
// answer, so this ends only a held seat, or a policy that never finds a move.
const patience = 300

// state is all that a match saves. The position follows from the plies.
type state struct {
	Tick    int
	Plies   []ply
	Idle    int // ticks since the last ply
	Ending  ReportEnding
	Winner  Team
	Refused map[Team]int
}

// ply is one side's move. Those of the opening have the tick -1.
type ply struct {
	Move       string
	Tick       int
	OffersDraw bool
}

type match struct {
	state
	board  *laws.Game
	legal  []option
	last   *laws.Move
	seen   map[string]int // how often each position has stood
	styles map[Team]DirectiveStyle
}

// option is a legal move with its name.
type option struct {
	laws.Move
	name string
}

func newMatch(board *laws.Game) *match {
	m := &match{state: state{Refused: map[Team]int{}}, board: board, seen: map[string]int{}, styles: map[Team]DirectiveStyle{}}
	m.judge()
	return m
}

func (t Team) rival() Team {
	if t == TeamWhite {
		return TeamBlack
	}
	return TeamWhite
}

func (m *match) toMove() Team { return Team(strings.ToLower(m.board.Position().Turn().Name())) }

func (m *match) lastPly() ply {
	if len(m.Plies) == 0 {
		return ply{Tick: -1}
	}
	return m.Plies[len(m.Plies)-1]
}

// awaits passes the turn on only with the next tick, so that a tick holds one ply however the intents arrive.
func (m *match) awaits(team Team) bool {
	return m.Ending == "" && team == m.toMove() && m.lastPly().Tick < m.Tick
}

// play makes a move that is written in standard or in coordinate notation.
func (m *match) play(p ply) error {
	bare := func(name string) string {
		return strings.NewReplacer("+", "", "#", "", "0", "O", "=", "").Replace(name)
	}
	wanted := bare(p.Move)
	i := slices.IndexFunc(m.legal, func(o option) bool { return bare(o.name) == wanted || o.String() == wanted })
	if i < 0 {
		return game.Refusal(ErrorCodeIllegalMove)
	}
	chosen := m.legal[i]
	if err := m.board.Move(&chosen.Move, nil); err != nil {
		return err
	}
	p.Move = chosen.name
	m.Plies, m.last, m.Idle = append(m.Plies, p), &chosen.Move, 0
	m.judge()
	return nil
}

func (m *match) replay(plies []ply) error {
	for i, p := range plies {
		if err := m.play(p); err != nil {
			return fmt.Errorf("move %d of %d cannot be played: %w", i+1, len(plies), err)
		}
	}
	return nil
}

// judge ends the game if the new position does, and otherwise lists its moves.
func (m *match) judge() {
	position := m.board.Position()
	key := repetitionKey(position)
	m.seen[key]++
	switch method := m.board.Method(); {
	case method == laws.Checkmate:
		m.end(ReportEndingCheckmate, m.toMove().rival())
	case method == laws.Stalemate:
		m.end(ReportEndingStalemate, "")
	case method == laws.InsufficientMaterial:
		m.end(ReportEndingDeadPosition, "")
	case m.seen[key] >= 3:
		m.end(ReportEndingRepetition, "")
	case position.HalfMoveClock() >= 100:
		m.end(ReportEndingFiftyMoves, "")
	default:
		m.legal = nil
		for _, move := range position.ValidMoves() {
			m.legal = append(m.legal, option{move, laws.AlgebraicNotation{}.Encode(position, &move)})
		}
		slices.SortFunc(m.legal, func(a, b option) int { return strings.Compare(a.name, b.name) })
	}
}

// repetitionKey counts an en passant square only if the capture can be made, which the library's own count does not.
func repetitionKey(p *laws.Position) string {
	passant := p.EnPassantSquare() != laws.NoSquare &&
		slices.ContainsFunc(p.ValidMoves(), func(m laws.Move) bool { return m.HasTag(laws.EnPassant) })
	return fmt.Sprint(p.Board(), p.Turn(), p.CastleRights(), passant)
}

// end keeps a game's first ending. A draw has no winner.
func (m *match) end(how ReportEnding, winner Team) {
	if m.Ending == "" {
		m.Ending, m.Winner, m.legal = how, winner, nil
	}
}

// Step passes the turn on, or counts it as unused.
func (m *match) Step() {
	if m.awaits(m.toMove()) {
		if m.Idle++; m.Idle >= patience {
			m.end(ReportEndingStalling, m.toMove().rival())
		}
	}
	m.Tick++
}
