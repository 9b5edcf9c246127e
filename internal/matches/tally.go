package matches

import (
	"hash/crc32"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
)

// Stint is what the record shows of one tenure of one seat.
type Stint struct {
	Tenure int32 `json:"tenure,omitzero"`
	// Drove counts ticks by driver, and Bots those of the driver "bot" by level.
	Drove        map[string]int64 `json:"drove,omitempty"`
	Bots         map[string]int64 `json:"bots,omitempty"`
	OwnerIntents int64            `json:"ownerIntents,omitzero"`
	// Mandates counts changes of mandate after the start.
	Mandates   int64 `json:"mandates,omitzero"`
	Supervised bool  `json:"supervised,omitzero"`

	// The seat has been like this since a tick. Driver is empty until the game has recorded one, and Mandate is a checksum.
	Since   int64  `json:"since,omitzero"`
	Driver  string `json:"driver,omitzero"`
	Level   string `json:"level,omitzero"`
	Mandate uint32 `json:"mandate,omitzero"`
}

// SeatTally is a seat's latest stint. The tenures that played are First to Stint.Tenure.
type SeatTally struct {
	Seat  SeatID `json:"seat"`
	First int32  `json:"first,omitzero"`
	Stint Stint  `json:"stint"`
	// Closed means that its team is out, or that the match has ended.
	Closed bool `json:"closed,omitzero"`

	// known is the roster's tenure, and noted the last of its policies that was noted.
	known int32
	noted *activePolicy
}

// TallyNote is a fact for a tenure's own row, so that a snapshot does not grow however often seats and policies change.
type TallyNote struct {
	Seat   SeatID
	Tenure int32
	// Either its stint is over, or this version of its policy began to play.
	Stint  *Stint
	Policy int

	// save is the first save that holds it.
	save int64
}

// tally counts for the match log. It follows the record, so a new holder that reads frames again counts each once,
// and a tick in which no seat changes costs nothing. A job has no seats here.
type tally struct {
	seats map[SeatID]*SeatTally
	notes []TallyNote
}

func (m *Match) resumeTally() {
	t := &m.record.tally
	if t.seats != nil || m.unstored() {
		return
	}
	t.seats = map[SeatID]*SeatTally{}
	for _, s := range m.seats {
		t.seats[s.id] = &SeatTally{Seat: s.id}
	}
	for _, saved := range m.cfg.Snapshot.Tallies {
		t.seats[saved.Seat] = new(saved.clone())
	}
}

func (s SeatTally) clone() SeatTally {
	s.Stint.Drove, s.Stint.Bots = maps.Clone(s.Stint.Drove), maps.Clone(s.Stint.Bots)
	return s
}

// reach credits the ticks up to this one to whoever was driving.
func (s *Stint) reach(tick int64) {
	if ticks := tick - s.Since; ticks > 0 && s.Driver != "" {
		s.Drove = plus(s.Drove, s.Driver, ticks)
		if s.Driver == Bot {
			s.Bots = plus(s.Bots, s.Level, ticks)
		}
	}
	s.Since = max(s.Since, tick)
}

func plus(counts map[string]int64, key string, n int64) map[string]int64 {
	if counts == nil {
		counts = map[string]int64{}
	}
	counts[key] += n
	return counts
}

// takeSeat follows a seat entry. No game can move a seat back to a tenure, or on to one that it was never told of.
func (t *tally) takeSeat(tick int64, state *pb.SeatState, filled *pb.Settings) {
	s := t.seats[SeatOf(state.GetSeat())]
	if s == nil || s.Closed {
		return
	}
	now := &s.Stint
	now.reach(tick)
	if tenure := min(state.GetTenure(), s.known); tenure > now.Tenure {
		t.notes = append(t.notes, TallyNote{Seat: s.Seat, Tenure: now.Tenure, Stint: new(*now)})
		*now = Stint{Tenure: tenure, Since: now.Since}
	}
	text, _ := json.Marshal(settings.Show(filled)) // checked values of our own
	mandate := crc32.ChecksumIEEE(text)
	if now.Since > 0 && now.Driver != "" && mandate != now.Mandate {
		now.Mandates++
	}
	now.Supervised = now.Supervised && now.Since > 0 || settings.Supervises(filled)
	now.Driver, now.Level, now.Mandate = state.GetDriver(), filled.GetBotLevel(), mandate
}

func (t *tally) takeOwnerIntent(seat SeatID) {
	if s := t.seats[seat]; s != nil && !s.Closed {
		s.Stint.OwnerIntents++
	}
}

// reconcileTally notes what only the service knows of a seat.
func (m *Match) reconcileTally(s *seat) {
	t := &m.record.tally
	counted := t.seats[s.id]
	if counted == nil || counted.Closed {
		return
	}
	if counted.known = s.Tenure; m.phase == waiting {
		counted.First = s.Tenure
	} else if s.policy != counted.noted && s.policyActs() {
		counted.noted = s.policy
		t.notes = append(t.notes, TallyNote{Seat: s.id, Tenure: s.Tenure, Policy: s.policy.Status.Version})
	}
	if team := m.standings.of(s.id.Team); team.Outcome != Running {
		counted.close(team.Tick)
	}
}

func (s *SeatTally) close(tick int64) {
	if s.Closed {
		return
	}
	if s.Stint.Driver == "" || s.Stint.Tenure < s.First {
		s.Stint = Stint{Tenure: s.known} // the game has recorded nothing of the match's occupants
	}
	s.Stint.reach(tick)
	s.Closed = true
}

func (t *tally) close(tick int64) {
	for _, s := range t.seats {
		s.close(tick)
	}
}

// snapshotTally copies the tallies, and the notes that no save has stored yet.
func (m *Match) snapshotTally() (seats []SeatTally, notes []TallyNote) {
	t := &m.record.tally
	t.notes = slices.DeleteFunc(t.notes, func(n TallyNote) bool { return n.save != 0 && n.save <= m.saver.stored })
	for i := range t.notes {
		t.notes[i].save = m.saver.begun + 1
	}
	for _, s := range m.seats {
		if counted := t.seats[s.id]; counted != nil {
			seats = append(seats, counted.clone())
		}
	}
	return seats, slices.Clone(t.notes)
}
