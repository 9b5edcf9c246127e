package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

func (s *Summary) runsSection() Section {
	table := newTable(2, "Entrant", "Run", "Score", "Win rate", "W–D–L", "Truncated", "Forfeits")
	for _, run := range s.Runs {
		table.add(run.Entrant, strconv.Itoa(run.Run), run.Score.String(), run.WinRate.String(), run.line(), strconv.Itoa(run.Truncated), strconv.Itoa(run.Forfeits))
	}
	return Section{"Runs", "Each run authored its policies anew, and they played the same suite.", table, s.runCharts()}
}

func (s *Summary) spreadsSection() Section {
	table := newTable(2, "Entrant", "Metric", "Runs", "Mean ± SD", "Least", "Median", "Most")
	for _, row := range s.Spreads {
		table.add(row.Entrant, row.Metric, strconv.Itoa(row.Samples), row.meanAndSD()+lacking(row.Missing), brief(row.Min), brief(row.Median), brief(row.Max))
	}
	note := "Each run is one sample. The intervals of the standings cover the luck of the seeds, and not this."
	return Section{Title: "Spread across runs", Note: note, Table: table}
}

func (s *Summary) usageSection() Section {
	table := newTable(1, "Entrant", "Tasks", "Input tokens", "Output tokens", "Cost (USD)", "Model calls")
	known := func(x *float64) string { return cmp.Or(number(x), "unknown") }
	for _, u := range s.Usage {
		table.add(u.Entrant, strconv.Itoa(u.Tasks), known(u.InputTokens), known(u.OutputTokens), known(u.CostUSD), known(u.ModelCalls))
	}
	note := "Each model's runner gave these figures, and the service cannot check them. A total is unknown unless every task gave its part."
	return Section{Title: "Usage (self-reported)", Note: note, Table: table}
}

func (s *Summary) authoringsSection() Section {
	table := newTable(3, "Entrant", "Run", "Ending", "Policies frozen", "Practice runs", "Practice ticks")
	for _, a := range s.Authorings {
		table.add(a.Entrant, strconv.Itoa(a.Run), a.Ending, strconv.Itoa(len(a.Policies)), strconv.Itoa(a.PracticeRuns), strconv.FormatInt(a.PracticeTicks, 10))
	}
	return Section{Title: "Authoring", Note: "A timeout, a spent budget or a bad policy is the model's own result.", Table: table}
}

func (s *Summary) lineupsSection() Section {
	table := newTable(2, "Entrant", "Roles")
	for _, lineup := range slices.Concat(s.Series.Entrants, s.Series.References) {
		var roles []string
		for _, role := range slices.Sorted(maps.Keys(lineup.Roles)) {
			switch driver := lineup.Roles[role]; {
			case driver.Model != "":
				roles = append(roles, fmt.Sprintf("%s: model %s (%s)", role, driver.Model, driver.Plays))
			case driver.Policy != "":
				roles = append(roles, fmt.Sprintf("%s: policy %.12s", role, driver.Policy))
			default:
				roles = append(roles, fmt.Sprintf("%s: bot %s", role, driver.Bot))
			}
		}
		table.add(lineup.Name, strings.Join(roles, ", "))
	}
	return Section{Title: "Who played", Note: "A policy is named by the start of its SHA-256.", Table: table}
}
