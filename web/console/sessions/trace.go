package sessions

import (
	"cmp"
	"strconv"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/traces"
	"github.com/seatline/seatline/web/console"
)

const (
	// A followed trace is read this often. The rest of a page, and a search that is costly, are read less often.
	followEvery, refreshEvery = 400 * time.Millisecond, 2 * time.Second
	// leadIn is how many lines are shown before a linked one.
	leadIn = 8
)

// window is the part of a trace that a URL names: with "before" or nothing, newest first, and with "from",
// "tick" or "line", oldest first.
type window struct {
	traces.Page
	traces.Query
	// chosen is the linked line. It is nil, with linked set, if that is not kept.
	chosen *traces.Line
	linked bool
	// older means that lines may come before a window that is oldest first.
	older bool
}

func (w window) newest() bool { return w.From == traces.End }

// first is where the lines before a window that is oldest first end.
func (w window) first() matches.Place {
	if len(w.Lines) > 0 {
		return w.Lines[0].Place
	}
	return traces.After(w.Reached)
}

// cutShort reports whether the search stopped before it had a page.
func (w window) cutShort() bool { return w.More && len(w.Lines) < w.Limit }

func (d Deps) trace(v *console.Visit, m *Match) error {
	reader := d.Traces.Reader(v.Context(), v.Tenant, m.GetId(), m.Open() && !m.GetAsleep())
	if reader.Tail != nil {
		m.Pulse = &reader.Tail.Pulse
	}
	w, err := readWindow(v, m, reader)
	if err != nil {
		return err
	}
	trouble, err := d.Traces.Trouble(v.Context(), v.Tenant, m.GetId())
	if err != nil {
		return err
	}
	page := console.Page{Title: m.Title()}
	if v.Script {
		page.Data = traceData(m, w)
	}
	if m.Open() {
		if page.Live = refreshEvery; w.newest() && !w.cutShort() {
			page.Live = followEvery
		}
	}
	return v.Render(page, tracePage(v, m, w, trouble.Counts))
}

func readWindow(v *console.Visit, m *Match, reader traces.Reader) (w window, err error) {
	ctx := v.Context()
	w.Query = traces.Query{Limit: console.PageSize, Filter: traces.Filter{
		Team: v.Query("side"), Role: v.Query("role"), Source: v.Query("source"), Kind: v.Query("kind"), Refused: v.Query("refused") != "",
	}}
	switch {
	case v.Query("line") != "":
		err = w.beginAround(v, reader)
	case v.Query("from") != "":
		w.older = true
		w.From, err = traces.ParseID(v.Query("from"))
	case v.Query("before") != "":
		w.Backward = true
		w.From, err = traces.ParseID(v.Query("before"))
	case v.Query("tick") != "":
		if w.Tick, err = strconv.ParseInt(v.Query("tick"), 10, 64); err != nil || w.Tick < 0 {
			return w, fault.New(fault.Invalid, "the tick must be a whole number, 0 or more")
		}
		w.older = w.Tick > 0
		w.From, err = reader.Seek(ctx, w.Tick, m.Snapshot.Entries)
	default:
		w.From, w.Backward = traces.End, true
	}
	if err == nil {
		w.Page, err = reader.Read(ctx, w.Query)
	}
	return w, err
}

// beginAround starts the window a few lines before the linked one.
func (w *window) beginAround(v *console.Visit, reader traces.Reader) error {
	at, err := traces.ParseID(v.Query("line"))
	if err != nil {
		return err
	}
	before, readErr := reader.Read(v.Context(), traces.Query{Filter: w.Filter, From: at, Backward: true, Limit: leadIn})
	if w.From, w.linked = traces.Before(at), true; len(before.Lines) > 0 {
		w.From = traces.Before(before.Lines[0].Place)
	}
	w.older = before.More
	w.chosen, err = reader.Line(v.Context(), at)
	return cmp.Or(readErr, err)
}

// at is the URL of another window with the same filters.
func at(v *console.Visit, pairs ...string) string {
	return v.With(append([]string{"line", "", "from", "", "before", "", "tick", ""}, pairs...)...)
}

// choices are a filter's options, the first of which picks all.
func choices(all string, values []string) []string {
	options := []string{"", all}
	for _, value := range values {
		options = append(options, value, value)
	}
	return options
}

// traceData is the window for a script.
func traceData(m *Match, w window) any {
	type line struct {
		ID string `json:"id"`
		traces.Line
		Why string `json:"why,omitzero"`
	}
	data := struct {
		Lines []line `json:"lines"`
		// Next is the next page's "before", or its "from".
		Next string `json:"next,omitzero"`
	}{}
	for _, l := range w.Lines {
		data.Lines = append(data.Lines, line{traces.ID(l.Place), l, traces.Explain(m.Manifest, l).Why})
	}
	if w.More {
		data.Next = traces.ID(w.Reached)
	}
	return data
}

// seatName is "red lead", or only a team, or nothing.
func seatName(seat matches.SeatID) string {
	if seat.Role == "" {
		return seat.Team
	}
	return seat.Team + " " + seat.Role
}
