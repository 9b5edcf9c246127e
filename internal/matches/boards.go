package matches

import (
	"cmp"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches/signals"
)

// boards has the board of each team that has signalled.
type boards map[string]*signals.Board

func (all boards) clone() boards {
	copied := boards{}
	for team, board := range all {
		copied[team] = new(board.Clone())
	}
	return copied
}

// board is what a seat sees of its team's signals at a tick.
func (m *Match) board(s *seat, tick int64) *pb.Board {
	return cmp.Or(m.boards[s.id.Team], &signals.Board{}).View(m.cfg.Manifest, tick, s.id.Role)
}

// takeSignal judges a clean signal where the game has put it in the order of things, so that the board
// follows from the frames alone.
func (m *Match) takeSignal(s *seat, tick int64, kind *manifest.Intent, clean []byte) outcomeOfInput {
	if !allows(m.cfg.Manifest, kind, clean, s.id.Role) {
		return forbiddenRole
	}
	teammate := func(role string) *seat { return m.byID[SeatID{s.id.Team, role}] }
	if m.boards[s.id.Team] == nil {
		m.boards[s.id.Team] = &signals.Board{}
	}
	id, told, refusal := m.boards[s.id.Team].Take(m.cfg.Manifest, tick, s.id.Role, clean, func(role string) bool { return teammate(role).Controller != None })
	if refusal != "" {
		return refusedSignal.with(string(refusal))
	}
	for _, role := range told {
		teammate(role).signalled = true
		teammate(role).wake()
	}
	return applied.with(id)
}

// sendBoards tells the game how some teams' boards stand after its last frame. A seat at a time keeps
// each command small, and only the last says that the frame is covered.
func (m *Match) sendBoards(teams []string) {
	if m.cfg.Manifest.Signals == nil {
		return
	}
	for _, s := range m.seats {
		if slices.Contains(teams, s.id.Team) && m.boards[s.id.Team] != nil {
			board := m.board(s, m.link.frames.tick)
			board.Seat = s.id.Proto()
			m.link.send(&pb.Command{Kind: &pb.Command_Boards{Boards: &pb.Boards{Seq: m.link.boardsSeq, Boards: []*pb.Board{board}}}})
		}
	}
	m.link.boardsSeq = m.link.frames.received
	m.link.send(&pb.Command{Kind: &pb.Command_Boards{Boards: &pb.Boards{Seq: m.link.boardsSeq}}})
}

// withBoard returns an observation with its seat's board in it.
func (m *Match) withBoard(s *seat, o *pb.Observation, tick int64) *pb.Observation {
	if m.cfg.Manifest.Signals == nil {
		return o
	}
	return &pb.Observation{Ref: o.GetRef(), Data: signals.AddTo(o.GetData(), m.board(s, tick)), MatchData: o.GetMatchData(), Decision: o.GetDecision()}
}
