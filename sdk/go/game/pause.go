package game

import (
	"maps"
)

// Paused lists the seats that make the match stand still, as of the last Tick or Poll. It is empty if none does.
func (m *Match) Paused() map[Seat]Pause {
	if pauses := m.pauses.Load(); pauses != nil {
		return maps.Clone(*pauses)
	}
	return nil
}

func (m *Match) paused() bool { return m.pauses.Load() != nil }

func (m *Match) notePauses() {
	pauses := map[Seat]Pause{}
	for _, s := range m.seats {
		if s.info.Pause != nil {
			pauses[s.Seat] = *s.info.Pause
		}
	}
	if len(pauses) == 0 {
		m.pauses.Store(nil)
	} else {
		m.pauses.Store(&pauses)
	}
}
