package matches

import (
	"math"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// streamLinger keeps the game rendering between two waits of a stream.
const streamLinger = 2 * time.Second

// stream is a seat's second standing request: observations for a program that acts at tick rate.
// In lockstep there is none, and the program gets the seat's turns.
type stream struct {
	until  time.Time
	ref    string // empty while there is no request
	latest *sight
}

// keepStreaming follows each wait of a stream.
func (m *Match) keepStreaming(s *seat, wait time.Duration) {
	if m.cfg.Manifest.Control.Stream != nil && !m.cfg.Lockstep {
		s.stream.until = time.Now().Add(wait + streamLinger)
		m.reconcileStream(s)
	}
}

func (m *Match) reconcileStream(s *seat) {
	wanted := !s.left && time.Now().Before(s.stream.until) && !m.standings.out(s.id.Team)
	if wanted {
		m.alarm.ringBy(s.stream.until)
	}
	if wanted == (s.stream.ref != "") {
		return
	}
	request := &pb.Observe{Seat: s.id.Proto(), Standing: true, Stream: true}
	if wanted {
		game := m.cfg.Manifest
		request.Ref, request.Every = m.newRef(), int64(math.Ceil(float64(game.TickRate)/game.Control.Stream.MaxHz))
		request.Detail, _ = game.Detail(s.id.Role, nil)
	}
	s.stream.ref, s.stream.latest = request.GetRef(), nil
	m.link.send(&pb.Command{Kind: &pb.Command_Observe{Observe: request}})
}

// take keeps an observation if it belongs to the stream. Only the newest is ever sent on.
func (st *stream) take(o *pb.Observation, tick int64) bool {
	if st.ref == "" || o.GetRef() != st.ref {
		return false
	}
	st.latest = &sight{data: o.GetData(), tick: tick}
	return true
}
