package game

import (
	"errors"
	"slices"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// subject is a team's view, or with no team the observer's or the debug view.
type subject struct {
	team  string
	debug bool
}

// watch is a standing request for a view.
type watch struct {
	subject
	every      int64
	renderedAt int64 // -1 before the first
	outdated   bool  // an intent has been applied since
	final      bool  // the end has been rendered
	lacking    bool  // the service has been told that there is no such view
}

func (m *Match) watch(of subject, every int64) {
	m.watches = slices.DeleteFunc(m.watches, func(w *watch) bool { return w.subject == of })
	if every > 0 && (of.team == "" || m.team(of.team) != nil) {
		m.watches = append(m.watches, &watch{subject: of, every: every, renderedAt: -1})
	}
}

func (m *Match) outdateViews() {
	for _, w := range m.watches {
		w.outdated = true
	}
}

func (m *Match) viewDue(w *watch) bool {
	switch {
	case m.over:
		return !w.final
	case m.linkDown || w.lacking:
		return false
	}
	return w.renderedAt < 0 || w.renderedAt != m.tick && m.tick%w.every == 0 || m.lockstep && w.outdated && m.waits()
}

func (m *Match) renderViews() {
	for _, w := range m.watches {
		if !m.viewDue(w) {
			continue
		}
		w.renderedAt, w.outdated, w.final = m.tick, false, m.over
		side := Seat{Team: w.team}
		if w.debug {
			data := debugView(m.adapter)
			if m.draft.view(&seatlinev1.View{Debug: true, Data: data}); data == "" {
				w.final, w.lacking = true, true
			}
		} else if viewer, ok := m.adapter.(Viewer); ok && w.team != "" {
			m.draft.view(&seatlinev1.View{Team: w.team, Data: m.output("View", side, viewer.View(w.team))})
		} else if observer, ok := m.adapter.(Observer); ok && w.team == "" {
			m.draft.view(&seatlinev1.View{Data: m.output("ObserverView", side, observer.ObserverView())})
		} else {
			m.complain(side, "someone asks for a view that the adapter lacks; add View or ObserverView", errors.ErrUnsupported)
		}
	}
}
