package matches

import (
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
)

const pauseReason = "agent_absent"

// Pause is an absent agent's hold on its match.
type Pause struct {
	Since time.Time `json:"since,omitzero"`
	// Until is zero if the game states no limit.
	Until time.Time `json:"until,omitzero"`
	// Overdue means that the limit has passed, and the seat plays on until its agent is back.
	Overdue bool `json:"overdue,omitzero"`
}

func (p Pause) holds() bool { return !p.Since.IsZero() && !p.Overdue }

func (p Pause) proto() *pb.Pause {
	pause := &pb.Pause{Why: pauseReason, Since: timestamppb.New(p.Since)}
	if !p.Until.IsZero() {
		pause.Until = timestamppb.New(p.Until)
	}
	return pause
}

// PausedBy tells an agent who makes the match stand still.
type PausedBy struct {
	SeatID
	Why   string    `json:"why"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until,omitzero"`
}

// reconcilePause starts and ends a seat's pause. In lockstep it starts only when the game awaits that seat,
// so that two agents who take turns need never be present together.
func (m *Match) reconcilePause(s *seat) {
	mode, now := m.cfg.Manifest.Control.Pausable, time.Now()
	if mode == nil || s.Controller != Agent || s.Settings.GetMandate().GetWhenAbsent() != settings.AbsentPause ||
		s.present() || m.phase != running || m.standings.out(s.id.Team) {
		s.pause = Pause{}
		return
	}
	if s.pause.Since.IsZero() && (!m.cfg.Lockstep || s.feed.latest != nil) {
		s.pause.Since = now.UTC().Truncate(time.Millisecond)
		if mode.MaxPauseSeconds > 0 {
			s.pause.Until = s.pause.Since.Add(time.Duration(mode.MaxPauseSeconds) * time.Second)
		}
	}
	if s.pause.holds() && !s.pause.Until.IsZero() {
		if s.pause.Overdue = !now.Before(s.pause.Until); !s.pause.Overdue {
			m.alarm.ringBy(s.pause.Until)
		}
	}
}

// maxPausedBy keeps the list within a result.
const maxPausedBy = 2

func (m *Match) pausedBy() (all []PausedBy) {
	for _, s := range m.seats {
		if s.pause.holds() && len(all) < maxPausedBy {
			all = append(all, PausedBy{s.id, pauseReason, s.pause.Since, s.pause.Until})
		}
	}
	return all
}

// standstill is the refusal of an intent while a realtime match is paused. In lockstep no time is lost by acting.
func (m *Match) standstill() error {
	if m.cfg.Lockstep || m.cfg.Manifest.Control.Pausable == nil {
		return nil
	}
	paused := m.pausedBy()
	if len(paused) == 0 {
		return nil
	}
	return fault.New(fault.Paused, "the match has stood still since %s, because the agent of %s/%s is absent; call game_wait",
		paused[0].Since.Format(time.RFC3339), paused[0].Team, paused[0].Role)
}
