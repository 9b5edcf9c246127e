package matches

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/time/rate"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
)

// Drivers that are not named after a controller.
const (
	driverLive = "live"
	driverHeld = "held"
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

// seat composes all that the match knows of one seat.
type seat struct {
	id SeatID // never changes, so any goroutine may read it
	Occupant

	presence presence
	rate     *rate.Limiter
	ledger   ledger
	events   eventQueue
	looks    looks
	feed     feed
	policy   *activePolicy // nil without one
	deploys  deploys

	// told is the state that the game last heard.
	told struct {
		driver, readiness, name string
		settings                *pb.Settings
	}
	// nudged makes the next wait return at once; changed wakes the open ones.
	nudged  bool
	changed chan struct{}
}

func newSeat(cfg Config, o Occupant) *seat {
	limit, saved := cfg.Manifest.Control.Intents, cfg.Snapshot.Seat(o.Seat)
	s := &seat{
		id:       o.Seat,
		Occupant: o,
		rate:     rate.NewLimiter(rate.Limit(limit.PerSecond), limit.Burst),
		ledger:   newLedger(saved.Receipts),
		events:   newEventQueue(saved.Events, saved.EventsDropped),
		deploys:  deploys{busy: make(chan struct{}, 1), resume: saved.Policy},
	}
	// A new holder cannot know who was present, and must not hand a seat to a bot over that.
	if cfg.Epoch > 1 || o.Ready {
		s.presence.touch()
	}
	return s
}

// policyActs reports whether the seat's deployed policy is thinking and being obeyed.
func (s *seat) policyActs() bool {
	if s.policy == nil || s.policy.Status.GaveUp {
		return false
	}
	return s.Controller == Policy || settings.Grants(s.Settings, settings.Policy) &&
		(s.presence.present() || s.Settings.GetMandate().GetWhenAbsent() == settings.AbsentPolicy)
}

// resuming reports whether the policy that played under the last holder is about to play again.
func (s *seat) resuming() bool { return s.deploys.resume != nil && s.deploys.adopting > 0 }

func (s *seat) driver() string {
	switch {
	case s.Controller == Policy && !s.policyActs() && s.deploys.adopting == 0:
		return Bot
	case s.Controller != Agent:
		return s.Controller
	case s.presence.present():
		return driverLive
	case s.Settings.GetMandate().GetWhenAbsent() == settings.AbsentHold:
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
	case s.presence.present():
		return Online
	case s.presence.until.IsZero():
		return Waiting
	default:
		return Absent
	}
}

// State is the seat as the game and the studio see it, given who drives it and how ready it is.
func (o Occupant) State(driver, readiness string) *pb.SeatState {
	state := &pb.SeatState{Seat: o.Seat.Proto(), Controller: o.Controller, Driver: driver, Settings: o.Settings, Readiness: readiness}
	if o.Name != "" {
		state.Commander, state.CommanderName = cmp.Or(o.PoolEntry, o.Commander), o.Name
	}
	return state
}

// Unheld returns the state of a seat that no holder has saved yet.
func (o Occupant) Unheld() *pb.SeatState {
	s := seat{Occupant: o, deploys: deploys{adopting: o.PolicyTurn}}
	return o.State(s.driver(), s.readiness())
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
	if driver, readiness := s.driver(), s.readiness(); driver != s.told.driver || readiness != s.told.readiness ||
		s.Name != s.told.name || s.Settings != s.told.settings {
		s.told.driver, s.told.readiness, s.told.name, s.told.settings = driver, readiness, s.Name, s.Settings
		m.link.send(&pb.Command{Kind: &pb.Command_Seat{Seat: s.State(driver, readiness)}})
		m.saveSoon()
	}
	if s.presence.inFlight == 0 && time.Now().Before(s.presence.until) {
		m.alarm.ringBy(s.presence.until)
	}
	if every, detail := m.wantedFeed(s); every != s.feed.every || !slices.Equal(detail, s.feed.detail) {
		m.setFeed(s, every, detail)
	}
	m.think(s)
}
