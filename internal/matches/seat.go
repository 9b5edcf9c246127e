package matches

import (
	"slices"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
)

// Drivers that are not named after a controller.
const (
	driverLive   = "live"
	driverHeld   = "held"
	driverPaused = "paused"
)

// Readiness of an agent's seat.
const (
	Ready           = "ready"
	Online          = "online"
	Waiting         = "waiting"
	Absent          = "absent"
	StalePolicy     = "stale_policy"
	PolicyFailed    = "policy_failed"
	ConsentRequired = "consent_required"
)

// seat composes all that the match knows of one occupant of one seat. When the seat changes hands, another takes its place.
type seat struct {
	id SeatID // never changes, so any goroutine may read it
	Occupant
	// left is set once the seat has changed hands. Calls that are still under way must then do nothing.
	left bool

	// These stay with the seat, whoever has it.
	rates  rates
	ledger *ledger

	presence presence
	pause    Pause
	events   eventQueue
	looks    looks
	feed     feed
	stream   stream
	sequence sequence
	move     *move         // nil unless one waits for the owner
	policy   *activePolicy // nil without one
	deploys  deploys
	activity Activity

	// told is the state that the game last heard.
	told struct{ driver, readiness string }
	// nudged makes the next wait return at once; changed wakes the open ones.
	nudged, signalled bool
	episode           *EpisodeNews
	changed           chan struct{}
}

func newSeat(o Occupant, limits rates, receipts *ledger) *seat {
	return &seat{id: o.Seat, Occupant: o, rates: limits, ledger: receipts, deploys: deploys{busy: make(chan struct{}, 1)}}
}

// resumeSeat makes a seat as a new holder finds it.
func resumeSeat(cfg Config, o Occupant) *seat {
	saved := cfg.Snapshot.Seat(o)
	s := newSeat(o, newRates(cfg), newLedger(saved.Receipts))
	s.events, s.deploys.resume, s.pause = newEventQueue(saved.Events, saved.EventsDropped), saved.Policy, saved.Pause
	s.activity, s.sequence, s.signalled, s.episode = saved.Activity.clone(), sequence{SequenceStatus: saved.Sequence, last: saved.SequenceEnds}, saved.Signalled, saved.Episode
	if s.sequence.running() && (cfg.Hosted || cfg.Snapshot.Attachment != cfg.Roster.Attachment) {
		s.sequence.State = sequenceStopped // it died with the game's process
	}
	switch {
	case o.Controller != Agent:
	case saved.Away && saved.Readiness != Waiting:
		s.presence.until = time.Now()
	case !saved.Away && (cfg.Epoch > 1 || o.Ready):
		// A new holder cannot know who was present, and must not hand a seat to a bot over that.
		s.presence.touch()
	}
	return s
}

func (s *seat) present() bool { return s.presence.present() || s.sequence.running() }

func (s *seat) whenAbsent() string {
	if s.pause.Overdue {
		return settings.AbsentPolicy
	}
	return s.Settings.GetMandate().GetWhenAbsent()
}

// policyActs reports whether the seat's deployed policy is thinking and being obeyed.
func (s *seat) policyActs() bool {
	if s.policy == nil || s.policy.Status.GaveUp {
		return false
	}
	return s.Controller == Policy || settings.Grants(s.Settings, settings.Policy) && (s.present() || s.whenAbsent() == settings.AbsentPolicy)
}

// resuming reports whether the policy that played under the last holder is about to play again.
func (s *seat) resuming() bool { return s.deploys.resume != nil && s.deploys.adopting > 0 }

func (s *seat) driver() string {
	switch {
	case s.Controller == Policy && !s.policyActs() && s.deploys.adopting == 0:
		return Bot
	case s.Controller != Agent:
		return s.Controller
	case s.present():
		return driverLive
	case s.pause.holds():
		return driverPaused
	case s.whenAbsent() == settings.AbsentHold || s.whenAbsent() == settings.AbsentPause:
		return driverHeld
	case s.policyActs():
		return Policy
	default:
		return Bot
	}
}

func (s *seat) readiness() string {
	switch {
	case !s.automated():
		return ""
	case s.Controller == Agent && !s.Credentialed:
		return ConsentRequired
	case s.Controller == Policy && s.policy != nil:
		return Ready // even on an older version: no agent could come to say so
	case s.deploys.trouble != "":
		return s.deploys.trouble
	case s.Controller == Policy:
		return Waiting
	case s.Ready && s.deploys.adopting == 0:
		return Ready
	case s.present():
		return Online
	case s.presence.until.IsZero():
		return Waiting
	default:
		return Absent
	}
}

// watch returns a channel that is closed at the seat's next news.
func (s *seat) watch() <-chan struct{} {
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

func (s *seat) wake() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

func (s *seat) nudge() {
	s.nudged = true
	s.wake()
}

// reconcile brings the game and the policy in line with the seat. It follows every change to a seat.
func (m *Match) reconcile(s *seat) {
	if s.left {
		return
	}
	s.sequence.outlive(m.tick)
	m.reconcileTally(s)
	m.reconcilePause(s)
	if driver, readiness := s.driver(), s.readiness(); driver != s.told.driver || readiness != s.told.readiness {
		s.told.driver, s.told.readiness = driver, readiness
		m.link.send(&pb.Command{Kind: &pb.Command_Seat{Seat: s.State(driver, readiness, s.pause)}})
		m.saveSoon()
	}
	m.expireMove(s)
	m.reconcileStream(s)
	if s.presence.inFlight == 0 && time.Now().Before(s.presence.until) {
		m.alarm.ringBy(s.presence.until)
	}
	if every, detail := m.wantedFeed(s); every != s.feed.every || !slices.Equal(detail, s.feed.detail) {
		m.setFeed(s, every, detail)
	}
	m.think(s)
}
