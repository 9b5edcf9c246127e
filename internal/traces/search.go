package traces

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// One search reads about this many bytes. Each row counts for some more, since small ones take time too.
const (
	searchBytes, rowBytes = 2 << 20, 500
	// A first fetch is enough for a page with no filter.
	firstFetchBytes, fetchBytes = 16 << 10, 512 << 10
	firstFetchRows, fetchRows   = 128, 1024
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

func (s *search) notes(yield func(Line) bool) {
	var tail []Line
	if s.Tail != nil {
		tail = s.Tail.Notes
	}
	from := db.ListNotesAfterParams{Match: s.match, Entry: s.From.Entry, Number: s.From.Note}
	s.source(tail, func(first bool) (lines []Line, more bool) {
		var rows [][]byte
		if from.PageSize = fetchRows; first {
			from.PageSize = firstFetchRows
		}
		if s.Backward {
			rows, s.err = s.rows.ListNotesBefore(s.ctx, db.ListNotesBeforeParams(from))
		} else {
			rows, s.err = s.rows.ListNotesAfter(s.ctx, from)
		}
		lines = make([]Line, len(rows))
		for i := 0; i < len(rows) && s.err == nil; i++ {
			s.err, s.spent = json.Unmarshal(rows[i], &lines[i]), s.spent+len(rows[i])+rowBytes
			from.Entry, from.Number = lines[i].Entry, lines[i].Note
		}
		return lines, len(rows) == int(from.PageSize)
	}, yield)
}

func (s *search) entries(yield func(Line) bool) {
	if !s.wantsRecord() {
		return
	}
	var tail []Line
	if s.Tail != nil {
		tail = entryLines(s.Tail.First, string(s.Tail.Entries))
	}
	from := db.ListChunksFromParams{Match: s.match, First: s.From.Entry, Refusing: s.Refused}
	s.source(tail, func(first bool) (lines []Line, more bool) {
		if from.PageSize, from.Bytes = fetchRows, fetchBytes; first {
			from.PageSize, from.Bytes = firstFetchRows, firstFetchBytes
		}
		var chunks []db.ListChunksFromRow
		chunks, s.err = s.chunks(from, first)
		for _, chunk := range chunks {
			read := entryLines(chunk.First, chunk.Entries)
			if from.First, s.spent = chunk.First+1, s.spent+len(chunk.Entries)+rowBytes; s.Backward {
				from.First = chunk.First - 1
				slices.Reverse(read)
			}
			if lines == nil {
				lines = read
			} else {
				lines = append(lines, read...)
			}
		}
		return lines, len(chunks) > 0
	}, yield)
}

func (s *search) chunks(from db.ListChunksFromParams, first bool) (chunks []db.ListChunksFromRow, err error) {
	switch {
	case s.Backward:
		rows, err := s.rows.ListChunksDownFrom(s.ctx, db.ListChunksDownFromParams(from))
		for _, row := range rows {
			chunks = append(chunks, db.ListChunksFromRow(row))
		}
		return chunks, err
	case s.Tail != nil && from.First >= s.Tail.First:
		return nil, nil
	case first:
		// The place may lie within a chunk.
		within, err := s.rows.FindChunk(s.ctx, db.FindChunkParams{Match: s.match, Entry: from.First})
		if from.First = within.First; err != nil && !store.IsNotFound(err) {
			return nil, err
		}
	}
	return s.rows.ListChunksFrom(s.ctx, from)
}
