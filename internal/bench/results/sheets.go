package results

import (
	"strings"

	"github.com/seatline/seatline/internal/bench/series"
)

const (
	recordColumns       = " wins draws losses truncated forfeits winRate winRateLow winRateHigh score"
	distributionColumns = " samples mean sd min median max"
	usageColumns        = " inputTokens outputTokens costUsd modelCalls"
)

func (r *Results) sheets() []*sheet {
	standings := newSheet("standings", "place entrant reference"+recordColumns+" scoreLow scoreHigh failed unplayed rating mu sigma")
	for _, s := range r.Standings {
		rating := make([]any, 3)
		if s.Rating != nil {
			rating = []any{s.Rating.Value, s.Rating.Mu, s.Rating.Sigma}
		}
		standings.add(ifSet(s.Place), s.Entrant, s.Reference, s.cells(), s.Score.cells()[1:], s.Failed, s.Unplayed, rating)
	}
	pairs := newSheet("head-to-head", "entrant opponent"+recordColumns)
	for _, p := range r.HeadToHead {
		pairs.add(p.Entrant, p.Opponent, p.cells())
	}
	scenarios := newSheet("scenarios", "entrant scenario"+recordColumns)
	for _, s := range r.Scenarios {
		scenarios.add(s.Entrant, s.Scenario, s.cells())
	}
	runs := newSheet("runs", "entrant run"+recordColumns)
	for _, run := range r.Runs {
		runs.add(run.Entrant, run.Run, run.cells())
	}
	spreads := newSheet("spreads", "entrant metric"+distributionColumns+" missing")
	for _, s := range r.Spreads {
		spreads.add(s.Entrant, s.Metric, s.cells(), s.Missing)
	}
	numbers := newSheet("numbers", "entrant metric"+distributionColumns+" missing")
	for _, n := range r.Numbers {
		numbers.add(n.Entrant, n.Metric, n.cells(), n.Missing)
	}
	guardrails := newSheet("guardrails", "metric entrant opponent scenario team aggregation comparator threshold value samples status")
	for _, v := range r.Guardrails {
		guardrails.add(v.Metric, v.Scope.Entrant, v.Scope.Opponent, v.Scope.Scenario, v.Scope.Team, v.Aggregation, v.Comparator, v.Threshold, v.Value, v.Samples, v.Status)
	}
	usage := newSheet("usage", "entrant tasks"+usageColumns)
	for _, u := range r.Usage {
		usage.add(u.Entrant, u.Tasks, u.InputTokens, u.OutputTokens, u.CostUSD, u.ModelCalls)
	}
	authorings := newSheet("authorings", "entrant run ending practiceRuns practiceTicks"+usageColumns)
	for _, a := range r.Authorings {
		authorings.add(a.Entrant, a.Run, a.Ending, a.PracticeRuns, a.PracticeTicks, usageCells(&a.Usage))
	}
	trials, sides := r.trialSheets()
	return []*sheet{standings, pairs, scenarios, runs, spreads, numbers, guardrails, usage, authorings, trials, sides, r.reportSheet()}
}

func (r *Results) trialSheets() (trials, sides *sheet) {
	trials = newSheet("trials", "trial scenario seed disposition ticks attestedBy replay")
	sides = newSheet("sides", "trial disposition teams entrant run outcome rank forfeit"+
		" calls errors timeouts fuel intentsEmitted intentsRejected"+usageColumns)
	for _, t := range r.Trials {
		trials.add(t.Number, t.Scenario, t.Seed, t.Disposition, ifSet(int(t.Ticks)), t.AttestedBy, t.Replay)
		for _, s := range t.Sides {
			totals := make([]any, 6)
			if p := s.Policies; p != nil {
				totals = []any{p.Calls, p.Errors, p.Timeouts, p.Fuel, p.IntentsEmitted, p.IntentsRejected}
			}
			sides.add(t.Number, t.Disposition, strings.Join(s.Teams, " "), s.Entrant, ifSet(s.Run), s.Outcome, ifSet(s.Rank), s.Forfeit, totals, usageCells(s.Usage))
		}
	}
	return trials, sides
}

func (r *Results) reportSheet() *sheet {
	reports, metrics := newSheet("reports", "trial team entrant run"), r.reported()
	reports.columns = append(reports.columns, metrics...)
	for _, report := range r.reports {
		numbers := make([]any, len(metrics))
		for i, metric := range metrics {
			if x, ok := report.numbers[metric]; ok {
				numbers[i] = x
			}
		}
		reports.add(report.trial.Number, report.team, report.side.Entrant, ifSet(report.side.Run), numbers)
	}
	return reports
}

func (r Record) cells() []any {
	return append(append([]any{r.Wins, r.Draws, r.Losses, r.Truncated, r.Forfeits}, r.WinRate.cells()...), r.Score.cells()[0])
}

func (e *Estimate) cells() []any {
	if e == nil {
		return make([]any, 3)
	}
	return []any{e.Value, e.Low, e.High}
}

func (d Distribution) cells() []any { return []any{d.Samples, d.Mean, d.SD, d.Min, d.Median, d.Max} }

func usageCells(u *series.Usage) []any {
	if u == nil {
		return make([]any, 4)
	}
	return []any{asFloat(u.InputTokens), asFloat(u.OutputTokens), u.CostUSD, asFloat(u.ModelCalls)}
}

func ifSet(n int) any {
	if n == 0 {
		return nil
	}
	return n
}
