package matches

import (
	"cmp"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// Outcomes of a team.
const (
	Running = "running"
	Win     = "win"
	Loss    = "loss"
	Draw    = "draw"
)

// TeamStanding is how one team stands.
type TeamStanding struct {
	Team    string `json:"team"`
	Outcome string `json:"outcome"`
	// Tick is when the outcome became final, and Placing the game's own rank, if it gave one.
	Tick    int64  `json:"tick,omitzero"`
	Placing int32  `json:"placing,omitzero"`
	Report  string `json:"report,omitzero"`
}

// standings has every team, in the manifest's order.
type standings []TeamStanding

func newStandings(teams []string, saved []TeamStanding) standings {
	if len(saved) > 0 {
		return slices.Clone(saved)
	}
	all := make(standings, len(teams))
	for i, team := range teams {
		all[i] = TeamStanding{Team: team, Outcome: Running}
	}
	return all
}

func (all standings) of(team string) *TeamStanding {
	return &all[slices.IndexFunc(all, func(t TeamStanding) bool { return t.Team == team })]
}

func (all standings) outcome(team string) string { return all.of(team).Outcome }

func (all standings) out(team string) bool { return all.outcome(team) != Running }

func (all standings) final() bool {
	return !slices.ContainsFunc(all, func(t TeamStanding) bool { return t.Outcome == Running })
}

// rank is one more than the number of teams that did better, so ranks go 1, 2, 2, 4.
func (all standings) rank(of TeamStanding) int32 {
	placed := !slices.ContainsFunc(all, func(t TeamStanding) bool { return t.Placing <= 0 })
	rank := int32(1)
	for _, other := range all {
		if placed && other.Placing < of.Placing || !placed && compareOutcomes(other, of) < 0 {
			rank++
		}
	}
	return rank
}

// compareOutcomes puts wins before draws before losses. It is better to win sooner, and to lose later.
func compareOutcomes(a, b TeamStanding) int {
	order := []string{Win, Draw, Loss}
	switch {
	case a.Outcome != b.Outcome:
		return cmp.Compare(slices.Index(order, a.Outcome), slices.Index(order, b.Outcome))
	case a.Outcome == Win:
		return cmp.Compare(a.Tick, b.Tick)
	case a.Outcome == Loss:
		return cmp.Compare(b.Tick, a.Tick)
	default:
		return 0
	}
}

// takeOutcomes puts teams out at their first final outcome, and ends the match when all are.
func (m *Match) takeOutcomes(f *pb.Frame) {
	for _, o := range f.GetOutcomes() {
		team := m.standings.of(o.GetTeam())
		if team.Outcome != Running || o.GetOutcome() == Running && !f.GetTruncated() {
			continue
		}
		team.Outcome, team.Tick, team.Placing = o.GetOutcome(), f.GetTick(), o.GetRank()
		if o.GetReport() != "" {
			report, violation := m.cfg.Manifest.Report.Clean(nil, []byte(o.GetReport()))
			if violation != nil {
				m.withhold("report", SeatID{Team: team.Team}, f.GetTick(), violation)
			} else {
				team.Report = string(report)
			}
		}
		for _, s := range m.seats {
			if s.id.Team == team.Team {
				s.nudge()
				m.reconcile(s)
			}
		}
	}
	if len(f.GetOutcomes()) > 0 && m.standings.final() {
		m.end(Final)
	} else if f.GetTruncated() {
		m.end(Truncated)
	}
}
