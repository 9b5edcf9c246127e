package chess

// DebugView is the view, with the counts that can end a game and that no player is shown.
func (m *match) DebugView() any {
	repetitions := 0
	for _, times := range m.seen {
		repetitions = max(repetitions, times)
	}
	view := m.ObserverView().(View)
	view.Options = nil // They all change with each move, and would bury what else did.
	return struct {
		View
		LegalMoves      int          `json:"legalMoves"`
		PatienceLeft    int          `json:"patienceLeft"`
		MostRepetitions int          `json:"mostRepetitions"`
		Refused         map[Team]int `json:"refused"`
	}{view, len(m.legal), patience - m.Idle, repetitions, m.Refused}
}
