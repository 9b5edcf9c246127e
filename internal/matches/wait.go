package matches

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// eventBytesBesidePage is what is left of a result that also holds an observation.
const eventBytesBesidePage = 4000

// WaitRequest is an agent's wait on its seat.
type WaitRequest struct {
	Caller
	Millis int64
	Until  []string
	// SawStart is false until the agent has been told that the match started.
	SawStart bool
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
	Events
	Page
}

// WaitResult has News unless the match is still waiting to start.
type WaitResult struct {
	Readiness string
	News      *News
	Ended     bool
}

// Wait returns at the start, the end, a requested event, the agent's turn, or when its time is up.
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
	timed, cancel := context.WithTimeout(ctx, time.Duration(req.Millis)*time.Millisecond)
	defer cancel()
	for {
		var result WaitResult
		var turn *sight
		var changed <-chan struct{}
		err := m.do(func() {
			// While the end is being stored, a wait that has time left stays for it.
			due := m.ending == nil && (s.nudged || m.phase == running && (!req.SawStart || m.turn(s) != nil || s.events.has(req.Until)))
			if ctx.Err() != nil || !due && timed.Err() == nil {
				changed = s.watch()
				return
			}
			s.nudged, result.Readiness = false, s.readiness()
			if m.phase == running {
				turn = m.turn(s)
				result.News = m.news(s, turn != nil || !req.SawStart)
			}
		})
		if err != nil {
			return result, err
		}
		if changed == nil {
			m.illustrate(ctx, s, result.News, turn, req.SawStart)
			return result, nil
		}
		if err := m.await(timed, changed); errors.Is(err, ErrGone) || ctx.Err() != nil {
			return result, errors.Join(err, ctx.Err())
		}
	}
}

func (m *Match) news(s *seat, besidePage bool) *News {
	room := maxEventBytes
	if besidePage {
		room = eventBytesBesidePage
	}
	outcome := m.standings.outcome(s.id.Team)
	if m.ending != nil {
		outcome = Running // nobody hears of the end before it is stored
	}
	return &News{Tick: m.tick, Outcome: outcome, Events: s.events.read(room)}
}

// illustrate adds the observation that goes with a turn or the start. The news stands without it:
// if the game cannot supply one, game_observe says why.
func (m *Match) illustrate(ctx context.Context, s *seat, news *News, turn *sight, sawStart bool) {
	var observation jsontext.Value
	switch {
	case turn != nil:
		news.Wake, news.Decision = "turn", turn.decision
		observation, _ = m.guard("observation", m.cfg.Manifest.Observation, s, turn.tick, turn.data)
	case news != nil && !sawStart:
		detail, _ := m.cfg.Manifest.Detail(s.id.Role, nil)
		observation, _ = m.observe(ctx, s, detail, nil)
	}
	if observation != nil {
		news.Page = m.firstPage(s, observation)
	}
}
