package bench

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/matches"
)

// The results hold the reports of thousands of trials, so a longer one is cut down.
const maxReportBytes = 8 << 10

// score gives a trial its result. Its sides may have forfeits already.
func score(trial series.Trial, seats []seat, ended *pb.MatchResult, last matches.Snapshot) series.Trial {
	trial.Disposition, trial.Ticks, trial.AttestedBy = ended.GetDisposition(), ended.GetTicks(), ended.GetAttestedBy()
	trial.Sides = slices.Clone(trial.Sides)
	for _, s := range seats {
		if s.Policy != "" || s.Plays == series.Policy {
			addPolicy(&trial.Sides[s.side], last.Seat(matches.Occupant{Seat: s.SeatID}).Policy)
		}
	}
	for i := range trial.Sides {
		addTeams(&trial.Sides[i], ended.GetTeams())
	}
	applyForfeits(&trial)
	return trial
}

func addPolicy(side *series.Side, p *matches.PolicyResume) {
	side.Policies = cmp.Or(side.Policies, &series.PolicyTotals{})
	if p == nil || p.Status.GaveUp {
		side.Forfeit = cmp.Or(side.Forfeit, series.BadPolicy)
	}
	if p != nil {
		sum, s := side.Policies, p.Status
		sum.Calls, sum.Errors, sum.Timeouts, sum.Fuel = sum.Calls+s.Calls, sum.Errors+s.Errors, sum.Timeouts+s.Timeouts, sum.Fuel+s.Fuel
		sum.IntentsEmitted, sum.IntentsRejected = sum.IntentsEmitted+s.IntentsEmitted, sum.IntentsRejected+s.IntentsRejected
	}
}

// addTeams lets a side do as well as its best team. One that has a team still playing has not lost.
func addTeams(side *series.Side, teams []*pb.TeamOutcome) {
	order := []string{matches.Win, matches.Running, matches.Draw, matches.Loss}
	best := len(order) - 1
	for _, team := range teams {
		if !slices.Contains(side.Teams, team.GetTeam()) {
			continue
		}
		best, side.Rank = min(best, slices.Index(order, team.GetOutcome())), int(team.GetRank())
		if report := fitReport(jsontext.Value(team.GetReport())); len(report) > 0 {
			if side.Reports == nil {
				side.Reports = map[string]jsontext.Value{}
			}
			side.Reports[team.GetTeam()] = report
		}
	}
	if side.Outcome = order[best]; side.Outcome == matches.Running {
		side.Outcome = series.Truncated
	}
}

// fitReport drops a long report's lists, which give no numbers. If that is not enough, it counts as missing.
func fitReport(report jsontext.Value) jsontext.Value {
	if len(report) > maxReportBytes {
		report = withoutLists(report)
	}
	if len(report) > maxReportBytes {
		return nil
	}
	return report
}

func withoutLists(value jsontext.Value) jsontext.Value {
	var fields map[string]jsontext.Value
	if value.Kind() != '{' || json.Unmarshal(value, &fields) != nil {
		return value
	}
	for name, field := range fields {
		if fields[name] = withoutLists(field); field.Kind() == '[' {
			delete(fields, name)
		}
	}
	short, err := json.Marshal(fields, json.Deterministic(true))
	if err != nil {
		return value
	}
	return short
}

// applyForfeits puts those sides last, whatever their bots made of the match. If that leaves one side, it has won.
func applyForfeits(trial *series.Trial) {
	standing := slices.DeleteFunc(slices.Clone(trial.Sides), func(s series.Side) bool { return s.Forfeit != "" })
	if len(standing) == len(trial.Sides) {
		return
	}
	if len(standing) <= 1 {
		trial.Disposition = series.Final
	}
	// If the winner has forfeited, the best of the rest take its place.
	vacant := !slices.ContainsFunc(standing, func(s series.Side) bool { return s.Outcome != matches.Loss })
	for i := range trial.Sides {
		side := &trial.Sides[i]
		better, level := 0, 0
		for _, other := range standing {
			if side.Forfeit != "" || other.Rank < side.Rank {
				better++
			} else if other.Rank == side.Rank {
				level++
			}
		}
		switch {
		case side.Forfeit != "":
			side.Outcome, side.Reports = matches.Loss, nil // they would be the bots'
		case len(standing) == 1, vacant && better == 0 && level == 1:
			side.Outcome = matches.Win
		case vacant && better == 0:
			side.Outcome = matches.Draw
		}
		if trial.Disposition == series.Final {
			side.Rank = better + 1
		}
	}
}
