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
	Tick      int64  `json:"tick,omitzero"`
	Placing   int32  `json:"placing,omitzero"`
	Report    string `json:"report,omitzero"`
	Forfeited bool   `json:"forfeited,omitzero"`
}

// standings has every team that plays, in the manifest's order.
type standings []TeamStanding

func newStandings(seats []Occupant, saved []TeamStanding) (all standings) {
	if len(saved) > 0 {
		return slices.Clone(saved)
	}
	for _, o := range seats {
		all = append(all, TeamStanding{Team: o.Seat.Team, Outcome: Running})
	}
	return slices.Compact(all)
}

func (all standings) teams() []string {
	teams := make([]string, len(all))
	for i, t := range all {
		teams[i] = t.Team
	}
	return teams
}

func (all standings) of(team string) *TeamStanding {
	return &all[slices.IndexFunc(all, func(t TeamStanding) bool { return t.Team == team })]
}

func (all standings) outcome(team string) string { return all.of(team).Outcome }

func (all standings) out(team string) bool { return all.outcome(team) != Running }

func (all standings) final() bool {
	return !slices.ContainsFunc(all, func(t TeamStanding) bool { return t.Outcome == Running })
}

// rank is one more than the number of sides that did better, so ranks go 1, 2, 2, 4. A side did as well as its best team.
func (all standings) rank(team string, sides Sides) int32 {
	compare := compareOutcomes
	if !slices.ContainsFunc(all, func(t TeamStanding) bool { return t.Placing <= 0 }) {
		compare = func(a, b TeamStanding) int { return cmp.Compare(a.Placing, b.Placing) }
	}
	best := slices.MinFunc(slices.DeleteFunc(slices.Clone(all), func(t TeamStanding) bool { return sides.Opposed(t.Team, team) }), compare)
	better := map[string]bool{}
	for _, other := range all {
		if compare(other, best) < 0 {
			better[sides.Of(other.Team)] = true
		}
	}
	return int32(len(better) + 1)
}

// compareOutcomes puts wins before draws before losses. It is better to win sooner, and to lose later.
func compareOutcomes(a, b TeamStanding) int {
	order := []string{Win, Draw, Loss}
	switch {
	case a.Outcome != b.Outcome:
		return cmp.Compare(slices.Index(order, a.Outcome), slices.Index(order, b.Outcome))
	case a.Tick == b.Tick && a.Placing > 0 && b.Placing > 0:
		return cmp.Compare(a.Placing, b.Placing)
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
		team.Outcome, team.Tick, team.Placing = o.GetOutcome(), min(f.GetTick(), *cmp.Or(o.OutAt, &f.Tick)), o.GetRank()
		team.Report = m.cleanReport(o, f.GetTick())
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

// cleanReport returns a team's guarded report, or nothing.
func (m *Match) cleanReport(o *pb.TeamOutcome, tick int64) string {
	if o.GetReport() == "" {
		return ""
	}
	report, violation := m.cfg.Manifest.Report.Clean(nil, []byte(o.GetReport()))
	if violation != nil {
		m.withhold("report", SeatID{Team: o.GetTeam()}, tick, violation)
	}
	return string(report)
}
