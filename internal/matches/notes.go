package matches

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/seatline/seatline/internal/manifest"
)

const (
	// NoteBurst and one more each second is how many notes of one sort are kept. The rest are only counted.
	NoteBurst = 100
	// MaxNoteBytes bounds each text of a note.
	MaxNoteBytes = 500
	// maxUnsavedNotes holds while the store is away.
	maxUnsavedNotes = 2000
)

// The kinds of a note. The first two are kinds of the record's entries too.
const (
	IntentLine   = "intent"
	SignalLine   = "signal"
	SequenceLine = "sequence"
	PolicyLine   = "policy"
	WithheldLine = "withheld"
	LinkLine     = "link"
)

// Codes that only notes have.
const (
	// TooMany is for the intents that a policy returned past maxIntentsPerCall.
	TooMany = "too_many"
	GaveUp  = "gave_up"
	Silent  = "silent"
	// Unapproved is the detail of an order that its owner declined, or did not answer in time.
	Unapproved = "unapproved"
)

// Place orders a match's trace: a note stands before the entry of the record that was next to come.
type Place struct {
	Entry int64 `json:"entry"`
	// Note counts the match's notes from 1. It is [OnEntry] for the entry itself.
	Note int64 `json:"note"`
}

// OnEntry is past every note.
const OnEntry = math.MaxInt64

// Compare orders two places as [cmp.Compare] does.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(p.Entry, other.Entry), cmp.Compare(p.Note, other.Note))
}

// Sort is what alike notes share. A flood of one sort crowds out no other.
type Sort struct {
	Kind   string `json:"kind"`
	Seat   SeatID `json:"seat,omitzero"`
	Source string `json:"source,omitzero"`
	// Code is an ack's, a call's, a policy's error's, or the name of a withheld output.
	Code string `json:"code,omitzero"`
}

// Note is something that went wrong, and that the record does not hold since it never changed the game.
type Note struct {
	Place
	Sort
	Tick int64 `json:"tick"`
	// Text is what was sent, and Detail the game's or the board's code, or an error's message.
	Text      string              `json:"text,omitzero"`
	Detail    string              `json:"detail,omitzero"`
	Violation *manifest.Violation `json:"violation,omitzero"`
	// Dropped makes the note stand for so many of its sort that were not kept.
	Dropped int64 `json:"dropped,omitzero"`
}

// notebook holds the notes that are not stored yet.
type notebook struct {
	last    int64
	unsaved []Note
	limits  map[Sort]*rate.Limiter
	dropped map[Sort]int64
}

// note keeps n, if its sort has not had its share, and counts it as so many troubles.
func (m *Match) note(n Note, times int64) {
	if m.unstored() {
		return
	}
	b := &m.notes
	if b.limits == nil {
		b.limits, b.dropped = map[Sort]*rate.Limiter{}, map[Sort]int64{}
	}
	if b.limits[n.Sort] == nil {
		b.limits[n.Sort] = rate.NewLimiter(rate.Every(time.Second), NoteBurst)
	}
	var kept *Note
	if len(b.unsaved) < maxUnsavedNotes && b.limits[n.Sort].Allow() {
		kept = m.keepNote(n)
	} else {
		b.dropped[n.Sort]++
	}
	m.gauge.trouble(n.Sort, times, kept)
	m.saveSoon()
}

func (m *Match) keepNote(n Note) *Note {
	m.notes.last++
	n.Place, n.Text, n.Detail = Place{m.record.stored + m.record.count, m.notes.last}, clip(n.Text), clip(n.Detail)
	if v := n.Violation; v != nil {
		n.Violation = &manifest.Violation{Code: v.Code, Path: clip(v.Path), Expected: clip(v.Expected)}
	}
	m.notes.unsaved = append(m.notes.unsaved, n)
	return &n
}

// noteDropped says, once for each sort, how many were not kept since the last save.
func (m *Match) noteDropped() {
	if len(m.notes.dropped) == 0 || m.saver.failing && len(m.notes.unsaved) >= maxUnsavedNotes {
		return
	}
	for _, sort := range slices.SortedFunc(maps.Keys(m.notes.dropped), func(a, b Sort) int {
		return slices.Compare([]string{a.Seat.Team, a.Seat.Role, a.Kind, a.Source, a.Code}, []string{b.Seat.Team, b.Seat.Role, b.Kind, b.Source, b.Code})
	}) {
		m.keepNote(Note{Sort: sort, Tick: m.tick, Dropped: m.notes.dropped[sort]})
	}
	clear(m.notes.dropped)
}

// clip returns a copy of a stranger's text that is short, and that JSON can hold.
func clip[Text string | []byte](text Text) string {
	if len(text) <= MaxNoteBytes {
		return strings.Clone(strings.ToValidUTF8(string(text), "?"))
	}
	return strings.ToValidUTF8(string(text[:MaxNoteBytes-len("…")]), "") + "…"
}
