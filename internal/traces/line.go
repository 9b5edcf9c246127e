package traces

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

// Line is one line of a trace: a note, or an entry of the record in a note's form.
type Line = matches.Note

// The two ends of every trace.
var (
	Start = matches.Place{}
	End   = matches.Place{Entry: matches.OnEntry}
)

const (
	// digestLine is in a trace only when it is asked for.
	digestLine = "digest"
	// refusedEntry follows an intent that the game refused, and is part of that line.
	refusedEntry = "refused"
)

// Kinds and Sources are all that a line can have.
var (
	Kinds = []string{
		matches.IntentLine, matches.SignalLine, matches.SequenceLine, "seat", "pause", "forfeit", "end",
		matches.PolicyLine, matches.WithheldLine, matches.LinkLine, digestLine,
	}
	Sources = []string{"agent", "policy", "owner", "bot", "fallback"}
)

// Filter picks lines. A field that is empty picks all.
type Filter struct {
	Team, Role, Source, Kind string
	// Refused leaves only what was refused, withheld or failed.
	Refused bool
}

func (f Filter) picks(l Line) bool {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	return is(f.Team, l.Seat.Team) && is(f.Role, l.Seat.Role) && is(f.Source, l.Source) && is(f.Kind, l.Kind) &&
		(l.Code != "" || !f.Refused) && (l.Kind != digestLine || f.Kind == digestLine)
}

// mayPick is false only for a chunk of the record that has no line to pick.
func (f Filter) mayPick(chunk string) bool {
	has := func(wanted string) bool { return wanted == "" || strings.Contains(chunk, wanted+`"`) }
	return has(f.Kind) && has(f.Source) && has(f.Team) && has(f.Role)
}

// wantsRecord reports whether any entry of the record could be picked.
func (f Filter) wantsRecord() bool {
	return f.Kind != matches.SequenceLine && f.Kind != matches.PolicyLine && f.Kind != matches.WithheldLine && f.Kind != matches.LinkLine
}

// ID names a place for a URL: "120" is an entry of the record, and "120-7" the seventh note, which stands before it.
func ID(p matches.Place) string {
	if p.Note == matches.OnEntry {
		return strconv.FormatInt(p.Entry, 10)
	}
	return strconv.FormatInt(p.Entry, 10) + "-" + strconv.FormatInt(p.Note, 10)
}

// Before is the place that comes just before p. No line lies between them.
func Before(p matches.Place) matches.Place { return matches.Place{Entry: p.Entry, Note: p.Note - 1} }

// After is the place that comes just after p.
func After(p matches.Place) matches.Place {
	if p.Note == matches.OnEntry {
		return matches.Place{Entry: p.Entry + 1}
	}
	return matches.Place{Entry: p.Entry, Note: p.Note + 1}
}

// ParseID reads what [ID] wrote.
func ParseID(id string) (matches.Place, error) {
	entryText, noteText, isNote := strings.Cut(id, "-")
	entry, entryErr := strconv.ParseUint(entryText, 10, 62)
	place := matches.Place{Entry: int64(entry), Note: matches.OnEntry}
	var noteErr error
	if isNote {
		var note uint64
		note, noteErr = strconv.ParseUint(noteText, 10, 63)
		place.Note = int64(note)
	}
	if cmp.Or(entryErr, noteErr) != nil {
		return Start, fault.New(fault.Invalid, "a line's id looks like 120 or 120-7")
	}
	return place, nil
}

// entryLines reads a chunk of the record. It needs no parser: the service wrote each entry as
// [tick,"team","role","kind",value] or, for an input, [tick,"team","role","kind",value,"source"] with an owner's roles after it.
func entryLines(first int64, chunk string) []Line {
	lines, index := make([]Line, 0, strings.Count(chunk, "\n")), first-1
	for text := range strings.Lines(chunk) {
		index++
		var head [4]string
		for i := range head {
			head[i], text, _ = strings.Cut(text, ",")
			head[i] = strings.Trim(head[i], `["`)
		}
		l := Line{Place: matches.Place{Entry: index, Note: matches.OnEntry}, Text: strings.TrimSuffix(text, "]\n")}
		l.Tick, _ = strconv.ParseInt(head[0], 10, 64)
		l.Seat, l.Kind = matches.SeatID{Team: head[1], Role: head[2]}, head[3]
		switch l.Kind {
		case refusedEntry:
			if last := len(lines) - 1; last >= 0 {
				lines[last].Code, lines[last].Detail = "game", strings.Trim(l.Text, `"`)
			}
			continue
		case matches.IntentLine, matches.SignalLine:
			// The value is an object, and no brace can follow it.
			end := strings.LastIndexByte(l.Text, '}') + 1
			l.Source, _, _ = strings.Cut(strings.TrimPrefix(l.Text[end:], `,"`), `"`)
			l.Text = l.Text[:end]
		}
		lines = append(lines, l)
	}
	return lines
}
