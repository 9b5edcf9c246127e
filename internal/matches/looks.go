package matches

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

const maxMatchDataBytes = 128 << 10

var errWithheld = fault.New(fault.GameUnreachable, "the game's output failed its schema and was withheld; the studio has been told")

// look is one request to the game for an observation, shared by all who want the same.
type look struct {
	ref      string
	asked    time.Time
	answered chan struct{}
	// These are set before answered is closed.
	answer *pb.Observation
	tick   int64
	at     time.Time
}

// looks are a seat's open requests, and the answers that are still current.
type looks struct {
	byQuery map[string]*look
	// pages are the parts of the last snapshot that needed several.
	pages     []Page
	matchData []byte
	delivered delivery
}

func (l *looks) take(o *pb.Observation, tick int64) {
	for _, open := range l.byQuery {
		if open.answer == nil && open.ref == o.GetRef() {
			open.answer, open.tick, open.at = o, tick, time.Now()
			close(open.answered)
		}
	}
}

// forget drops the answers, since the game has moved on.
func (l *looks) forget() {
	for query, old := range l.byQuery {
		if old.answer != nil {
			delete(l.byQuery, query)
		}
	}
}

// ask returns an open or current look that answers the query, and makes one if there is none.
// Sharing an open look is safe: commands are ordered, so it was asked after every intent acked so far.
func (m *Match) ask(s *seat, query *pb.Observe) (*look, error) {
	tickLength := time.Second / time.Duration(m.cfg.Manifest.TickRate)
	for key, old := range s.looks.byQuery {
		if old.answer == nil && time.Since(old.asked) >= gameWait || old.answer != nil && time.Since(old.at) >= tickLength {
			delete(s.looks.byQuery, key)
		}
	}
	key := fmt.Sprint(query.GetDetail(), query.Since != nil, query.GetSince(), query.GetMatchData())
	if shared := s.looks.byQuery[key]; shared != nil {
		return shared, nil
	}
	if s.left {
		return nil, errLeft
	}
	if m.unreachable() {
		return nil, errUnreachable
	}
	if s.looks.byQuery == nil {
		s.looks.byQuery = map[string]*look{}
	}
	query.Seat, query.Ref = s.id.Proto(), m.newRef()
	added := &look{ref: query.GetRef(), asked: time.Now(), answered: make(chan struct{})}
	s.looks.byQuery[key] = added
	m.link.send(&pb.Command{Kind: &pb.Command_Observe{Observe: query}})
	return added, nil
}

// look asks the game and waits for its answer.
func (m *Match) look(ctx context.Context, s *seat, query *pb.Observe) (*look, error) {
	var l *look
	var refusal error
	if err := m.do(func() { l, refusal = m.ask(s, query) }); err != nil || refusal != nil {
		return nil, errors.Join(err, refusal)
	}
	ctx, cancel := context.WithDeadline(ctx, l.asked.Add(gameWait))
	defer cancel()
	select {
	case <-l.answered:
	default:
		if err := m.await(ctx, l.answered); err != nil {
			return nil, goneOr(err, errUnreachable)
		}
	}
	return l, nil
}

// guard is clean for an observation that goes to the agent as it is.
func (m *Match) guard(output string, node *manifest.Node, s *seat, tick int64, data string) (jsontext.Value, error) {
	clean, err := m.clean(output, node, s, tick, data)
	if err == nil {
		m.deliveredToAgent(s, tick, clean)
	}
	return clean, err
}

// clean returns an output of the game in normal form, or reports it to the studio. It runs outside the owner.
func (m *Match) clean(output string, node *manifest.Node, s *seat, tick int64, data string) (jsontext.Value, error) {
	clean, violation := node.Clean(make([]byte, 0, len(data)), []byte(data))
	if violation == nil && output == "matchData" && len(clean) > maxMatchDataBytes {
		violation = &manifest.Violation{Code: "too_long", Expected: "128 KiB at most"}
	}
	if violation != nil {
		m.post(func() { m.withhold(output, s.id, tick, violation) })
		return nil, errWithheld
	}
	return clean, nil
}

// observe returns a guarded observation of the seat as it is now.
func (m *Match) observe(ctx context.Context, s *seat, detail []string, since *int64) (jsontext.Value, error) {
	observation, _, err := m.observeAt(ctx, s, detail, since)
	return observation, err
}

// observeAt also returns its tick.
func (m *Match) observeAt(ctx context.Context, s *seat, detail []string, since *int64) (observation jsontext.Value, tick int64, err error) {
	l, err := m.look(ctx, s, &pb.Observe{Detail: detail, Since: since})
	if err != nil {
		return nil, 0, err
	}
	observation, err = m.clean("observation", m.cfg.Manifest.Observation, s, l.tick, l.answer.GetData())
	return observation, l.tick, err
}

// matchData returns the seat's guarded constants, or nil if the game declares none. The game is asked once.
func (m *Match) matchData(ctx context.Context, s *seat) (data []byte, err error) {
	node := m.cfg.Manifest.MatchData
	if node == nil {
		return nil, nil
	}
	if err := m.do(func() { data = s.looks.matchData }); err != nil || data != nil {
		return data, err
	}
	detail, _ := m.cfg.Manifest.Detail(s.id.Role, nil)
	l, err := m.look(ctx, s, &pb.Observe{Detail: detail, MatchData: true})
	if err != nil {
		return nil, err
	}
	if data, err = m.clean("matchData", node, s, l.tick, l.answer.GetMatchData()); err != nil {
		return nil, err
	}
	return data, m.do(func() { s.looks.matchData = data })
}
