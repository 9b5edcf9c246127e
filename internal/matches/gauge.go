package matches

import (
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// countEvery spares most saves of a healthy match the write of its counts.
const countEvery = 10 * time.Second

// Counts is what has happened in some matches over some time.
type Counts struct {
	// Applied and Rejected are agents' and policies' intents.
	Applied, Rejected int64
	Withheld          int64
	// Failures are policies' calls that failed, and Outages the link's silences and refused frames.
	Failures, Outages int64
	// Trips are the link's measured round trips. Their sum and the longest are in microseconds.
	Trips, TripSum, TripMax int64
}

// Add adds other counts to c.
func (c *Counts) Add(other Counts) {
	*c = Counts{
		c.Applied + other.Applied, c.Rejected + other.Rejected, c.Withheld + other.Withheld, c.Failures + other.Failures, c.Outages + other.Outages,
		c.Trips + other.Trips, c.TripSum + other.TripSum, max(c.TripMax, other.TripMax),
	}
}

// Troubled reports whether anything went wrong.
func (c Counts) Troubled() bool { return c.Rejected+c.Withheld+c.Failures+c.Outages > 0 }

// Milestones is a set of things that a game has done at least once.
type Milestones int16

// The milestones.
const (
	Linked Milestones = 1 << iota
	AgentActed
	PolicyActed
	Finished
)

// Trace is what one save adds to a match's trace and to its game's counts.
type Trace struct {
	Game   string
	Notes  []Note
	Counts Counts
	// Latest is the last trouble that Counts has, unless its note was dropped.
	Latest  *Note
	Reached Milestones
}

// gauge counts for the console. A save that fails leaves its part in saving, for the next.
type gauge struct {
	fresh, saving   Counts
	counted         time.Time
	latest          *Note
	reached, stored Milestones
}

func (g *gauge) applied(source string) {
	switch source {
	case sourceAgent:
		g.fresh.Applied, g.reached = g.fresh.Applied+1, g.reached|AgentActed
	case sourcePolicy:
		g.fresh.Applied, g.reached = g.fresh.Applied+1, g.reached|PolicyActed
	}
}

func (g *gauge) trouble(sort Sort, times int64, kept *Note) {
	switch {
	case sort.Kind == WithheldLine:
		g.fresh.Withheld += times
	case sort.Kind == PolicyLine:
		g.fresh.Failures += times
	case sort.Kind == LinkLine:
		g.fresh.Outages += times
	case sort.Source == sourceAgent || sort.Source == sourcePolicy:
		g.fresh.Rejected += times
	default:
		return // what a game refuses of its own bots and humans is its own affair
	}
	if kept != nil {
		g.latest = kept
	}
}

// traced adds the trace to a checkpoint that is about to be saved.
func (m *Match) traced(c Checkpoint) Checkpoint {
	if m.unstored() {
		return c
	}
	g := &m.gauge
	if m.link.attached {
		g.reached |= Linked
	}
	if c.End != nil && c.End.Result.GetDisposition() == Final {
		g.reached |= Finished
	}
	if g.fresh.Troubled() || g.reached != g.stored || c.End != nil || c.Snapshot.LetGo || time.Since(g.counted) >= countEvery {
		g.saving.Add(g.fresh)
		g.fresh, g.counted = Counts{}, time.Now()
	}
	m.noteDropped()
	c.Snapshot.Notes = m.notes.last
	c.Trace = Trace{Game: m.cfg.Manifest.ID, Notes: m.notes.unsaved, Counts: g.saving, Latest: g.latest, Reached: g.reached &^ g.stored}
	return c
}

func (m *Match) trimTrace(stored Trace) {
	m.notes.unsaved = append([]Note(nil), m.notes.unsaved[len(stored.Notes):]...)
	m.gauge.saving, m.gauge.stored = Counts{}, m.gauge.stored|stored.Reached
}

// stopwatch times one command at a time, from its sending to the uplink that confirms it.
type stopwatch struct {
	n     int64
	began time.Time
	// recent is a moving mean.
	recent time.Duration
}

// start takes only commands that a game answers at once. Others may be confirmed by its next heartbeat.
func (w *stopwatch) start(c *pb.Command) {
	if w.n == 0 && (c.GetApply() != nil || c.GetSequence() != nil || c.GetObserve() != nil && !c.GetObserve().GetStanding()) {
		w.n, w.began = c.GetN(), time.Now()
	}
}

// timeTrip follows each confirmation of commands.
func (m *Match) timeTrip() {
	w := &m.link.stopwatch
	if w.n == 0 || m.link.commands.confirmed < w.n {
		return
	}
	if w.n = 0; m.cfg.Hosted {
		return // it has no link to speak of
	}
	took := max(time.Since(w.began), time.Microsecond)
	if w.recent == 0 {
		w.recent = took
	}
	w.recent += (took - w.recent) / 8
	m.gauge.fresh.Add(Counts{Trips: 1, TripSum: took.Microseconds(), TripMax: took.Microseconds()})
}
