package game

import (
	"errors"
	"slices"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// watch is a standing request for a team's view, or with no team for the observer's.
type watch struct {
	team       string
	every      int64
	renderedAt int64 // -1 before the first
	outdated   bool  // an intent has been applied since
	final      bool  // the end has been rendered
}

func (m *Match) watch(c *seatlinev1.Watch) {
	m.watches = slices.DeleteFunc(m.watches, func(w *watch) bool { return w.team == c.GetTeam() })
	if c.GetEvery() > 0 && (c.GetTeam() == "" || m.team(c.GetTeam()) != nil) {
		m.watches = append(m.watches, &watch{team: c.GetTeam(), every: c.GetEvery(), renderedAt: -1})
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
	case m.linkDown:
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
		if viewer, ok := m.adapter.(Viewer); ok && w.team != "" {
			m.draft.view(&seatlinev1.View{Team: w.team, Data: m.output("View", side, viewer.View(w.team))})
		} else if observer, ok := m.adapter.(Observer); ok && w.team == "" {
			m.draft.view(&seatlinev1.View{Data: m.output("ObserverView", side, observer.ObserverView())})
		} else {
			m.complain(side, "a spectator asks for a view that the adapter lacks; add View or ObserverView", errors.ErrUnsupported)
		}
	}
}
