package matches

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/matches/signals"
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
	Seq        int64 `json:"seq"`
	FrameTick  int64 `json:"frameTick"`
	Tick       int64 `json:"tick"`
	Attachment int64 `json:"attachment,omitzero"`
	// Entries is the length of the record.
	Entries    int64          `json:"entries"`
	Incomplete bool           `json:"incomplete,omitzero"`
	Standings  []TeamStanding `json:"standings"`
	Withheld   []Withheld     `json:"withheld,omitempty"`
	Seats      []SeatSnapshot `json:"seats"`
	// Notes is the number of the last note.
	Notes int64 `json:"notes,omitzero"`
	// LetGo means that its holder left nothing unsaved.
	LetGo bool `json:"letGo,omitzero"`
	// Paused are the seats that the record last showed so.
	Paused      []SeatID                  `json:"paused,omitempty"`
	Rulings     []Ruling                  `json:"rulings,omitempty"`
	Boards      map[string]*signals.Board `json:"boards,omitempty"`
	SilentSince time.Time                 `json:"silentSince,omitzero"`
	// Tallies are for the match log. TallyNotes are stored beside the snapshot.
	Tallies    []SeatTally `json:"tallies,omitempty"`
	TallyNotes []TallyNote `json:"-"`
}

// SeatSnapshot is an agent's or a policy's seat in a snapshot.
type SeatSnapshot struct {
	Seat          SeatID        `json:"seat"`
	Tenure        int32         `json:"tenure,omitzero"`
	Commander     string        `json:"commander"`
	Driver        string        `json:"driver"`
	Readiness     string        `json:"readiness"`
	Receipts      []Receipt     `json:"receipts,omitempty"`
	Events        []Event       `json:"events,omitempty"`
	EventsDropped int           `json:"eventsDropped,omitzero"`
	Policy        *PolicyResume `json:"policy,omitzero"`
	// Away means that the agent is known to be absent, and need not be given time to come back.
	Away         bool           `json:"away,omitzero"`
	Pause        Pause          `json:"pause,omitzero"`
	Sequence     SequenceStatus `json:"sequence,omitzero"`
	SequenceEnds int64          `json:"sequenceEnds,omitzero"`
	// Decision is only for those who read the stored match: the game asks a new holder again.
	Decision  int64        `json:"decision,omitzero"`
	Signalled bool         `json:"signalled,omitzero"`
	Episode   *EpisodeNews `json:"episode,omitzero"`
	Activity  Activity     `json:"activity,omitzero"`
}

// PolicyResume is all of a playing policy but its code and memory. It lets the next holder start it again without a probe.
type PolicyResume struct {
	Turn     int            `json:"turn"`
	Status   PolicyStatus   `json:"status"`
	Detail   []string       `json:"detail,omitempty"`
	Modes    jsontext.Value `json:"modes,omitzero"`
	Steering *Steering      `json:"steering,omitzero"`
	// Remembered means that the store has its memory as of this snapshot.
	Remembered bool `json:"remembered,omitzero"`
}

func (p PolicyResume) clone() PolicyResume {
	p.Status = p.Status.clone()
	return p
}

// Seat returns an occupant's part of the snapshot. It is zero if there is none, or if the seat has changed hands since.
func (s Snapshot) Seat(o Occupant) SeatSnapshot {
	if i := slices.IndexFunc(s.Seats, func(seat SeatSnapshot) bool { return seat.Seat == o.Seat && seat.Tenure == o.Tenure }); i >= 0 {
		return s.Seats[i]
	}
	return SeatSnapshot{}
}

// snapshot copies whatever the owner may change while the save is under way.
func (m *Match) snapshot() Snapshot {
	snap := Snapshot{
		Started:     m.phase >= starting,
		Seq:         m.link.frames.received,
		FrameTick:   m.link.frames.tick,
		Tick:        m.tick,
		Attachment:  m.cfg.Roster.Attachment,
		Entries:     m.record.stored + m.record.count,
		Incomplete:  m.record.incomplete,
		Paused:      slices.Clone(m.record.paused),
		Standings:   slices.Clone(m.standings),
		Rulings:     slices.Clone(m.rulings),
		Boards:      m.boards.clone(),
		Withheld:    slices.Clone(m.withheld),
		SilentSince: m.rest.silentSince,
	}
	snap.Tallies, snap.TallyNotes = m.snapshotTally()
	if m.cfg.Hosted {
		snap.Tick = snap.FrameTick // which is as far as the record can rebuild the game
	}
	for _, s := range m.seats {
		if !s.automated() {
			continue
		}
		saved := s.outline()
		if m.ending == nil {
			saved.Receipts, saved.Events, saved.EventsDropped = s.ledger.save(), slices.Clone(s.events.events), s.events.dropped
		}
		snap.Seats = append(snap.Seats, saved)
	}
	return snap
}

// outline is a seat's snapshot without its receipts and events.
func (s *seat) outline() SeatSnapshot {
	saved := SeatSnapshot{
		Seat: s.id, Tenure: s.Tenure, Commander: s.Commander, Driver: s.driver(), Readiness: s.readiness(), Pause: s.pause, Away: s.pause.holds(),
		Sequence: s.sequence.SequenceStatus, SequenceEnds: s.sequence.last, Decision: s.decision(), Signalled: s.signalled, Episode: s.episode,
		Activity: s.activity.clone(), Policy: s.deploys.resume,
	}
	if s.policy != nil {
		saved.Policy = new(s.policy.clone())
	}
	return saved
}
