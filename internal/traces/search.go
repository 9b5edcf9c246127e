package traces

import (
	"context"
	"slices"

	"github.com/seatline/seatline/internal/matches"
)

// One search reads about this many bytes. Each row counts for some more, since small ones take time too,
// and what must be taken apart counts several times.
const (
	searchBytes, rowBytes, parseCost = 3 << 20, 500, 4
	// A first fetch is enough for a page with no filter.
	firstFetchBytes, fetchBytes = 16 << 10, 256 << 10
	firstFetchRows, fetchRows   = 128, 512
)

// search is one query's walk over a match's rows and its tail.
type search struct {
	Reader
	Query
	ctx   context.Context //nolint:containedctx // It lives for one call, in iterators that can take none.
	spent int
	// cutShort means that a source has stopped before its end, so that the other's next line may not be the trace's.
	cutShort bool
	err      error
}

// past reports whether b comes after a, in the query's direction.
func (s *search) past(a, b matches.Place) bool {
	if s.Backward {
		a, b = b, a
	}
	return a.Compare(b) < 0
}

// source walks one half of the trace. Fetch returns the stored lines that follow its last ones, and false once there were none.
func (s *search) source(tail []Line, fetch func(first bool) ([]Line, bool), yield func(Line) bool) {
	at := s.From
	pass := func(lines []Line) bool {
		for _, l := range lines {
			if s.past(at, l.Place) {
				if at = l.Place; !yield(l) {
					return false
				}
			}
		}
		return true
	}
	if s.Backward {
		tail = slices.Clone(tail)
		if slices.Reverse(tail); !pass(tail) {
			return
		}
	}
	for first, more := true, true; more; first = false {
		if s.spent >= searchBytes && at != s.From {
			s.cutShort = true
			return
		}
		var lines []Line
		if lines, more = fetch(first); s.err != nil {
			s.cutShort = true
			return
		}
		// What was stored since the tail was taken may have gaps: the other source's rows were read at another moment.
		if !pass(slices.DeleteFunc(lines, s.unsure)) {
			return
		}
	}
	if !s.Backward {
		pass(tail)
	}
}

// unsure reports whether a stored line is one that the tail has, or is newer than it.
func (s *search) unsure(l Line) bool {
	switch {
	case s.Tail == nil:
		return false
	case l.Note == matches.OnEntry:
		return l.Entry >= s.Tail.First
	default:
		return l.Note > s.Tail.StoredNotes
	}
}
