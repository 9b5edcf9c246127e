package traces

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Query asks for the lines on one side of a place, which is itself left out.
type Query struct {
	Filter
	From     matches.Place
	Backward bool
	// Tick skips the lines that come before the first at this tick or later.
	Tick  int64
	Limit int
}

// Page is some lines, oldest first.
type Page struct {
	Lines []Line
	// Reached is where to go on from, and ReachedTick the tick there. Newest is the latest place that was looked at.
	Reached, Newest matches.Place
	ReachedTick     int64
	// More means that the trace goes on. If the page is short, the search has done as much as one page may.
	More bool
}

// Reader reads one match's trace as it stood at one moment, or later.
type Reader struct {
	rows  *db.Queries
	match string
	// Tail is nil unless a holder has answered.
	Tail *matches.Tail
}

// Reader asks an open match's holder for what it has not stored. Rows are read afterwards, so nothing falls between the two.
func (s *Service) Reader(ctx context.Context, t store.Tenant, match string, open bool) Reader {
	r := Reader{rows: s.Store.For(t), match: match}
	if open {
		r.Tail = s.Tail(ctx, t, match)
	}
	return r
}

// Read returns one page. Its work is bounded, whatever the filter and the length of the trace.
func (r Reader) Read(ctx context.Context, q Query) (Page, error) {
	s := &search{Reader: r, Query: q, ctx: ctx}
	page := Page{Reached: q.From}
	if !q.Backward {
		page.Newest = q.From
	}
	for l := range s.merged() {
		if page.More = len(page.Lines) == q.Limit; page.More {
			break
		}
		if page.Reached, page.ReachedTick = l.Place, l.Tick; l.Compare(page.Newest) > 0 {
			page.Newest = l.Place
		}
		if l.Tick >= q.Tick {
			if q.Tick = 0; q.picks(l) {
				page.Lines = append(page.Lines, l)
			}
		}
	}
	if page.More = page.More || s.cutShort; q.Backward {
		slices.Reverse(page.Lines)
	}
	return page, s.err
}

// Line returns the line at a place, or nil if there is none, or it is no longer kept.
func (r Reader) Line(ctx context.Context, at matches.Place) (*Line, error) {
	s := &search{Reader: r, Query: Query{From: Before(at)}, ctx: ctx}
	for l := range s.merged() {
		if l.Place == at {
			return &l, nil
		}
		break
	}
	return nil, s.err
}

// merged yields the entries and the notes in the query's direction, as far as both are known.
func (s *search) merged() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		nextNote, stop := iter.Pull(s.notes)
		defer stop()
		note, more := nextNote()
		for entry := range s.entries {
			for ; more && s.past(note.Place, entry.Place); note, more = nextNote() {
				if !yield(note) {
					return
				}
			}
			if s.cutShort || !yield(entry) {
				return
			}
		}
		for more && !s.cutShort && yield(note) {
			note, more = nextNote()
		}
	}
}

// Seek returns a place shortly before the first line at a tick, in a record of so many entries.
func (r Reader) Seek(ctx context.Context, tick, entries int64) (found matches.Place, err error) {
	for low, high := int64(0), entries; low < high; {
		middle := low + (high-low)/2
		chunk, err := r.rows.FindChunk(ctx, db.FindChunkParams{Match: r.match, Entry: middle})
		if store.IsNotFound(err) { // the window has rolled past it
			low = middle + 1
			continue
		}
		begins, unreadable := strconv.ParseInt(chunk.Tick, 10, 64)
		if err := cmp.Or(err, unreadable); err != nil {
			return found, err
		}
		if begins < tick {
			found.Entry, low = chunk.First, middle+1
		} else {
			high = chunk.First
		}
	}
	return found, nil
}
