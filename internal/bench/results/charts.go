package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/bench/series"
)

const maxNumberCharts = 8

// Chart is rows of marks over one axis.
type Chart struct {
	name, title string
	// The axis runs from low to high, or if they are equal, from 0% to 100%.
	low, high float64
	legend    []string
	rows      []chartRow
}

type chartRow struct {
	label, text string
	bars        []bar
	dots        []float64
}

// A bar's kind is its class in the style sheet. The kind "interval" is thin.
type bar struct {
	kind     string
	from, to float64
}

func (c Chart) file() string { return "charts/" + c.name + ".svg" }

func (s *Summary) standingsCharts() []Chart {
	if s.Counts.Final == 0 {
		return nil
	}
	scores := Chart{name: "standings", title: "Score, with its 95% interval"}
	outcomes := Chart{name: "outcomes", title: "Outcomes", legend: []string{win, draw, loss, series.Truncated}}
	for _, row := range s.Standings {
		score := chartRow{label: row.Entrant, text: absent}
		if e := row.Score; e != nil {
			score.text, score.dots = percent(e.Value), []float64{e.Value}
			if e.Low != nil {
				score.bars = []bar{{"interval", *e.Low, *e.High}}
			}
		}
		stack, at := chartRow{label: row.Entrant, text: row.line()}, 0.0
		for i, n := range []int{row.Wins, row.Draws, row.Losses, row.Truncated} {
			if n > 0 {
				part := float64(n) / float64(row.decided()+row.Truncated)
				stack.bars, at = append(stack.bars, bar{outcomes.legend[i], at, at + part}), at+part
			}
		}
		scores.rows, outcomes.rows = append(scores.rows, score), append(outcomes.rows, stack)
	}
	return []Chart{scores, outcomes}
}

func (s *Summary) runCharts() []Chart {
	chart := Chart{name: "runs", title: "The score of each run, and their mean"}
	for _, spread := range s.Spreads {
		if spread.Metric != "score" {
			continue
		}
		row := chartRow{label: spread.Entrant, text: percent(spread.Mean), bars: []bar{{"interval", spread.Min, spread.Max}}}
		for _, run := range s.Runs {
			if run.Entrant == spread.Entrant && run.Score != nil {
				row.dots = append(row.dots, run.Score.Value)
			}
		}
		chart.rows = append(chart.rows, row)
	}
	if len(chart.rows) == 0 {
		return nil
	}
	return []Chart{chart}
}

// numberCharts are for a series that outcomes say little about. A number that never varies gets none.
func (s *Summary) numberCharts() (charts []Chart) {
	if !s.solo() && s.Counts.Final > 0 {
		return nil
	}
	for _, n := range s.Numbers {
		if n.Missing > 0 {
			continue // a partial mean must not be drawn ahead of a whole one
		}
		title := strings.TrimPrefix(n.Metric, reportPrefix) + ": mean and range"
		if len(charts) == 0 || charts[len(charts)-1].title != title {
			charts = append(charts, Chart{name: fmt.Sprintf("number-%d", len(charts)+1), title: title, low: n.Min, high: n.Max})
		}
		c := &charts[len(charts)-1]
		c.low, c.high = min(c.low, n.Min), max(c.high, n.Max)
		c.rows = append(c.rows, chartRow{n.Entrant, brief(n.Mean), []bar{{"interval", n.Min, n.Max}}, []float64{n.Mean}})
	}
	charts = slices.DeleteFunc(charts, func(c Chart) bool { return c.low == c.high })
	return charts[:min(len(charts), maxNumberCharts)]
}
