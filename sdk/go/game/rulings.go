package game

import (
	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

func (m *Match) takeRuling(ruling *seatlinev1.Ruling) {
	if ruling.GetId() <= m.ruled {
		return
	}
	m.ruled = ruling.GetId()
	m.rule(ruling.GetTeams())
	// The service reads nothing after the last outcome, and wants the outcomes in the echo's frame.
	m.reviewSequences()
	m.collectEvents()
	m.draft.entry(&seatlinev1.Entry{Tick: m.tick, Kind: &seatlinev1.Entry_Ruling{Ruling: ruling}})
	m.reportOutcomes()
}

// rule tells the adapter of a ruling, and then puts its teams out, so that their reports can show it.
func (m *Match) rule(ruled []*seatlinev1.TeamOutcome) {
	outcomes, ranks := map[string]Outcome{}, map[string]int{}
	isForfeit := false
	for _, o := range ruled {
		isForfeit = isForfeit || o.GetForfeited()
		t, outcome := m.team(o.GetTeam()), Outcome(o.GetOutcome())
		if t == nil || t.out() || outcome != Win && outcome != Loss && outcome != Draw {
			continue
		}
		t.outcome, t.outAt, t.rank = outcome, m.tick, int(o.GetRank())
		if outcomes[t.name] = outcome; t.rank > 0 {
			ranks[t.name] = t.rank
		}
		if forfeiter, ok := m.adapter.(Forfeiter); ok && o.GetForfeited() {
			forfeiter.Forfeit(t.name)
		}
	}
	if ender, ok := m.adapter.(Ender); ok && !isForfeit && len(outcomes) > 0 {
		ender.End(outcomes, ranks)
	}
	for _, t := range m.teams {
		if t.out() && t.report == "" {
			t.report = m.report(t)
		}
	}
	m.outdateViews()
	m.settle()
}
