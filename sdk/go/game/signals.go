package game

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// boardMarks holds a lockstep game until the service has judged its signals, so that
// a bot hears each one at the same tick on every run.
type boardMarks struct {
	drafted *seatlinev1.Frame // the last frame with a signal, while it has no seq
	needed  int64             // that frame's seq
	covered int64             // by this epoch's boards
}

func (b *boardMarks) current() bool { return b.drafted == nil && b.covered >= b.needed }

// numbered is called once the draft's frames have their seqs.
func (b *boardMarks) numbered() {
	if b.drafted != nil {
		b.needed, b.drafted = b.drafted.GetSeq(), nil
	}
}

func (m *Match) isSignal(intent string) bool {
	if !m.created.GetMatch().GetSignals() || !strings.Contains(intent, `"signal`) {
		return false
	}
	kind := kindOf(intent)
	return kind == "signal" || kind == "signal_update"
}

// signals is a seat's board as the service last gave it.
type signals struct{ inbox, sent []*seatlinev1.Signal }

func (s signals) board() Board {
	texts := func(from []*seatlinev1.Signal) (to []jsontext.Value) {
		for _, signal := range from {
			to = append(to, jsontext.Value(signal.GetData()))
		}
		return to
	}
	return Board{Inbox: texts(s.inbox), Sent: texts(s.sent)}
}

// expire drops what is no longer shown at this tick, and says whether there was any.
func (s *signals) expire(tick int64) bool {
	had := len(s.inbox) + len(s.sent)
	gone := func(signal *seatlinev1.Signal) bool { return tick >= signal.GetUntil() }
	s.inbox, s.sent = slices.DeleteFunc(s.inbox, gone), slices.DeleteFunc(s.sent, gone)
	return len(s.inbox)+len(s.sent) < had
}

func (m *Match) takeBoards(boards *seatlinev1.Boards) {
	m.boards.covered = boards.GetSeq()
	for _, board := range boards.GetBoards() {
		if s := m.addressed(board.GetSeat()); s != nil {
			s.signals = signals{slices.Clone(board.GetInbox()), slices.Clone(board.GetSent())}
			s.signals.expire(m.tick)
			m.showSignals(s)
		}
	}
}

func (m *Match) expireSignals() {
	for _, s := range m.seats {
		if s.signals.expire(m.tick) {
			m.showSignals(s)
		}
	}
}

func (m *Match) showSignals(s *seat) {
	if reader, ok := m.adapter.(SignalReader); ok {
		reader.SetSignals(s.Seat, s.signals.board())
	}
}
