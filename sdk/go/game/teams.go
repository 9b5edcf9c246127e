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

// team finds or adds a team.
func (m *Match) team(name string) *team {
	for _, t := range m.teams {
		if t.name == name {
			return t
		}
	}
	t := &team{name: name, outcome: Running}
	m.teams = append(m.teams, t)
	return t
}

// settle fixes each team's first final outcome. Apply can end a game as well as Step.
func (m *Match) settle() {
	m.over = true
	for _, t := range m.teams {
		if t.out() {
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
			m.draft.outcome(&seatlinev1.TeamOutcome{
				Team: t.name, Outcome: string(t.outcome), Rank: int32(t.rank), Report: t.report,
			})
		}
	}
	if m.truncated && m.owesReports() {
		m.reportTruncation()
	}
}

// owesOutcome says that the frame must go now, because its tick is when the service takes a team to have gone out.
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
	outcomes := make(map[string]Outcome, len(m.teams))
	for _, t := range m.teams {
		outcomes[t.name] = t.outcome
	}
	onEnd(outcomes, ranks(m.teams))
}

// ranks places teams 1, 2, 2, 4 as the service will: by the game's own ranks if each team has one,
// else by outcome, where it is better to win sooner and to lose later.
func ranks(teams []*team) map[string]int {
	placed := true
	for _, t := range teams {
		placed = placed && t.rank > 0
	}
	order := map[Outcome]int{Win: 0, Draw: 1, Loss: 2}
	ahead := func(a, b *team) bool {
		switch {
		case placed:
			return a.rank < b.rank
		case a.outcome == Win && b.outcome == Win:
			return a.outAt < b.outAt
		case a.outcome == Loss && b.outcome == Loss:
			return a.outAt > b.outAt
		}
		return order[a.outcome] < order[b.outcome]
	}
	places := make(map[string]int, len(teams))
	for _, t := range teams {
		places[t.name] = 1
		for _, other := range teams {
			if ahead(other, t) {
				places[t.name]++
			}
		}
	}
	return places
}
