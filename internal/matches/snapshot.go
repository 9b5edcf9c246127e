package matches

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// States of a stored match.
const (
	StateWaiting = "waiting"
	StateRunning = "running"
	StateEnded   = "ended"
)

// Snapshot is a match as of one frame: what the next holder starts from. It is stored as JSON.
type Snapshot struct {
	Started bool `json:"started"`
	// Seq is the last frame that it covers, and FrameTick that frame's tick.
	Seq       int64 `json:"seq"`
	FrameTick int64 `json:"frameTick"`
	Tick      int64 `json:"tick"`
	// Entries is the length of the record.
	Entries    int64          `json:"entries"`
	Incomplete bool           `json:"incomplete,omitzero"`
	Standings  []TeamStanding `json:"standings"`
	Withheld   []Withheld     `json:"withheld,omitempty"`
	Seats      []SeatSnapshot `json:"seats"`
}

// SeatSnapshot is an agent's or a policy's seat in a snapshot.
type SeatSnapshot struct {
	Seat          SeatID        `json:"seat"`
	Commander     string        `json:"commander"`
	Driver        string        `json:"driver"`
	Readiness     string        `json:"readiness"`
	Receipts      []Receipt     `json:"receipts,omitempty"`
	Events        []Event       `json:"events,omitempty"`
	EventsDropped int           `json:"eventsDropped,omitzero"`
	Policy        *PolicyResume `json:"policy,omitzero"`
}

// PolicyResume is all of a playing policy but its code and memory. It lets the next holder start it again without a probe.
type PolicyResume struct {
	Turn     int            `json:"turn"`
	Status   PolicyStatus   `json:"status"`
	Detail   []string       `json:"detail,omitempty"`
	Modes    jsontext.Value `json:"modes,omitzero"`
	Steering *Steering      `json:"steering,omitzero"`
}

func (p PolicyResume) clone() PolicyResume {
	p.Status = p.Status.clone()
	return p
}

// Seat returns a seat's part of the snapshot, which is zero if it has none.
func (s Snapshot) Seat(id SeatID) SeatSnapshot {
	if i := slices.IndexFunc(s.Seats, func(seat SeatSnapshot) bool { return seat.Seat == id }); i >= 0 {
		return s.Seats[i]
	}
	return SeatSnapshot{}
}

// snapshot copies whatever the owner may change while the save is under way.
func (m *Match) snapshot() Snapshot {
	snap := Snapshot{
		Started:    m.phase >= starting,
		Seq:        m.link.frames.received,
		FrameTick:  m.link.frames.tick,
		Tick:       m.tick,
		Entries:    m.record.stored + m.record.count,
		Incomplete: m.record.incomplete,
		Standings:  slices.Clone(m.standings),
		Withheld:   slices.Clone(m.withheld),
	}
	if m.cfg.Hosted {
		snap.Tick = snap.FrameTick // which is as far as the record can rebuild the game
	}
	for _, s := range m.seats {
		if !s.automated() {
			continue
		}
		saved := SeatSnapshot{Seat: s.id, Commander: s.Commander, Driver: s.driver(), Readiness: s.readiness(), Policy: s.deploys.resume}
		if s.policy != nil {
			saved.Policy = new(s.policy.clone())
		}
		if m.ending == nil {
			saved.Receipts, saved.Events, saved.EventsDropped = s.ledger.save(), slices.Clone(s.events.events), s.events.dropped
		}
		snap.Seats = append(snap.Seats, saved)
	}
	return snap
}
