package game

import (
	"fmt"
	"slices"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// team is how one side stands.
type team struct {
	name     string
	outcome  Outcome
	rank     int
	report   string
	outAt    int64
	reported bool
}

func (t *team) out() bool { return t.outcome != Running }

// team finds a team, or returns nil.
func (m *Match) team(name string) *team {
	for _, t := range m.teams {
		if t.name == name {
			return t
		}
	}
	return nil
}

// settle fixes each team's first final outcome. Apply can end a game as well as Step.
func (m *Match) settle() {
	m.over = true
	for _, t := range m.teams {
		if t.out() {
			continue
		}
		if m.setup.Persistent {
			m.over = false
			continue
		}
		switch outcome := m.adapter.Outcome(t.name); outcome {
		case Running:
			m.over = false
		case Win, Loss, Draw:
			t.outcome, t.outAt = outcome, m.tick
			t.report = m.report(t)
			if ranker, ok := m.adapter.(Ranker); ok {
				t.rank = max(0, ranker.Rank(t.name))
			}
		default:
			panic(fmt.Sprintf("Outcome(%q) returned %q; it must be game.Running, Win, Loss or Draw", t.name, outcome))
		}
	}
}

func (m *Match) reportOutcomes() {
	for _, t := range m.teams {
		if t.out() && !t.reported {
			t.reported = true
			outcome := &seatlinev1.TeamOutcome{Team: t.name, Outcome: string(t.outcome), Rank: int32(t.rank), Report: t.report}
			if t.outAt != m.tick {
				outcome.OutAt = new(t.outAt)
			}
			m.draft.outcome(outcome)
		}
	}
	if m.truncated && m.owesReports() {
		m.reportTruncation()
	}
}

// owesOutcome says that the frame must go now: a team has gone out.
func (m *Match) owesOutcome() bool {
	return slices.ContainsFunc(m.teams, func(t *team) bool { return t.out() && !t.reported })
}

func (m *Match) owesReports() bool {
	return slices.ContainsFunc(m.teams, func(t *team) bool { return !t.reported })
}

// reportTruncation closes a job's last frame with the reports of the teams that are still running.
func (m *Match) reportTruncation() {
	last := m.draft.open()
	last.Truncated = true
	for _, t := range m.teams {
		if !t.reported {
			t.reported = true
			last.Outcomes = append(last.Outcomes, &seatlinev1.TeamOutcome{Team: t.name, Outcome: string(Running), Report: m.report(t)})
		}
	}
}

func (m *Match) report(t *team) string {
	return m.output("Report", Seat{Team: t.name}, m.adapter.Report(t.name))
}

func (m *Match) announceEnd() {
	if !m.over || m.onEnd == nil {
		return
	}
	onEnd := m.onEnd
	m.onEnd = nil
	onEnd(m.outcomes(), ranks(m.teams, m.setup.Alliances))
}

func (m *Match) outcomes() map[string]Outcome {
	outcomes := make(map[string]Outcome, len(m.teams))
	for _, t := range m.teams {
		outcomes[t.name] = t.outcome
	}
	return outcomes
}
