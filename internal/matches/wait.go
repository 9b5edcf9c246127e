package matches

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/matches/signals"
)

// eventBytesBesidePage is what is left of a result that also holds an observation.
const eventBytesBesidePage = 4000

// maxBoardBytes is the largest board that a wait carries. An observation has it whatever its size.
const maxBoardBytes = 10_000

// WaitRequest is an agent's wait on its seat.
type WaitRequest struct {
	Caller
	Millis int64
	Until  []string
	// SawStart is false until the agent has been told that the match started.
	SawStart bool
	// Stream makes each of the stream's observations news, whole and not in pages.
	Stream bool
	// Seen is a decision that the caller has been told of, and that is no reason to return.
	Seen int64
}

// News is what a wait tells of a match that has started.
type News struct {
	Tick    int64  `json:"tick"`
	Outcome string `json:"outcome"`
	// Rank and Report come with the end.
	Rank     int32          `json:"rank,omitzero"`
	Report   jsontext.Value `json:"report,omitzero"`
	Wake     string         `json:"wake,omitzero"`
	Decision int64          `json:"decision,omitzero"`
	Paused   []PausedBy     `json:"paused,omitempty"`
	Sequence SequenceStatus `json:"sequence,omitzero"`
	Signals  jsontext.Value `json:"signals,omitzero"`
	Episode  *EpisodeNews   `json:"episode,omitzero"`
	Events
	Page
}

// WaitResult has News unless the match is still waiting to start.
type WaitResult struct {
	Readiness string
	News      *News
	Ended     bool
}

// Wait returns at the start, the end, a requested event, the agent's turn, a signal, an episode, or when its time is up.
func (m *Match) Wait(ctx context.Context, req WaitRequest) (WaitResult, error) {
	return visit(ctx, m, req.Caller, func(s *seat) (WaitResult, error) {
		result, err := m.wait(ctx, s, req)
		if errors.Is(err, ErrGone) && m.phase == ended {
			return WaitResult{News: m.ending.Farewells[s.id], Ended: true}, nil
		}
		return result, err
	})
}

func (m *Match) wait(ctx context.Context, s *seat, req WaitRequest) (WaitResult, error) {
	length := time.Duration(req.Millis) * time.Millisecond
	timed, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	if req.Stream {
		m.post(func() { m.keepStreaming(s, length) })
		defer m.post(func() { m.keepStreaming(s, 0) })
	}
	for {
		var result WaitResult
		var shown *sight
		var changed <-chan struct{}
		var refusal error
		err := m.do(func() {
			// While the end is being stored, a wait that has time left stays for it.
			due := m.ending == nil && (s.nudged || m.phase == running && m.hasNews(s, req))
			switch {
			case s.left:
				refusal = errLeft
			case ctx.Err() != nil || !due && timed.Err() == nil:
				changed = s.watch()
			case m.phase == running:
				shown = m.sightFor(s, req)
				result.News = m.news(s, shown != nil || !req.SawStart)
				fallthrough
			default:
				s.nudged, result.Readiness = false, s.readiness()
			}
		})
		if err != nil || refusal != nil {
			return result, errors.Join(err, refusal)
		}
		if changed == nil {
			m.illustrate(ctx, s, result.News, shown, req)
			return result, nil
		}
		if err := m.await(timed, changed); errors.Is(err, ErrGone) || ctx.Err() != nil {
			return result, errors.Join(err, ctx.Err())
		}
	}
}

func (m *Match) hasNews(s *seat, req WaitRequest) bool {
	turn := m.turn(s)
	return !req.SawStart || turn != nil && turn.decision != req.Seen || req.Stream && s.stream.latest != nil ||
		s.signalled || s.episode != nil || s.events.has(req.Until)
}

// sightFor takes the observation that goes with a wait's news, if there is one.
func (m *Match) sightFor(s *seat, req WaitRequest) (shown *sight) {
	if s.episode != nil {
		return nil // both would not fit, and the observation is still there for the next wait
	}
	if turn := m.turn(s); turn != nil && turn.decision != req.Seen {
		return turn
	}
	if req.Stream {
		shown, s.stream.latest = s.stream.latest, nil
	}
	return shown
}

func (m *Match) news(s *seat, besidePage bool) *News {
	news := &News{Tick: m.tick, Outcome: m.standings.outcome(s.id.Team), Paused: m.pausedBy(), Sequence: s.sequence.report()}
	if m.ending != nil {
		news.Outcome = Running // nobody hears of the end before it is stored
	}
	room := eventBytesBesidePage
	if !besidePage {
		room = maxEventBytes
		if news.Episode, s.episode = s.episode, nil; news.Episode != nil {
			news.Wake, room = "episode", room-len(news.Episode.Report)
		}
		if s.signalled {
			if board := signals.JSON(m.board(s, m.tick)); len(board) <= maxBoardBytes {
				news.Signals, room = board, room-len(board)
			}
			news.Wake, s.signalled = "signal", false
		}
	}
	news.Events = s.events.read(room)
	return news
}

// illustrate adds the observation that goes with a turn, the stream or the start. The news stands without it:
// if the game cannot supply one, game_observe says why.
func (m *Match) illustrate(ctx context.Context, s *seat, news *News, shown *sight, req WaitRequest) {
	var observation jsontext.Value
	switch {
	case shown != nil:
		if news.Decision = shown.decision; shown.decision != 0 {
			news.Wake = "turn"
		} else {
			news.Tick = shown.tick
		}
		observation, _ = m.guard("observation", m.cfg.Manifest.Observation, s, shown.tick, shown.data)
	case news != nil && !req.SawStart:
		detail, _ := m.cfg.Manifest.Detail(s.id.Role, nil)
		if seen, tick, err := m.observeAt(ctx, s, detail, nil); err == nil {
			observation = seen
			m.deliveredToAgent(s, tick, seen)
		}
	}
	switch {
	case observation == nil:
	case req.Stream:
		news.Observation = observation
	default:
		news.Page = m.firstPage(s, observation)
	}
}
