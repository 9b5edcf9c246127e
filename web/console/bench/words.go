package bench

import (
	"fmt"

	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
)

var tones = map[string]string{
	results.Passed: "good", results.Failed: "bad", results.Unmeasured: "warn",
	series.Running: "info", series.Aborted: "warn",
}

var waits = map[string]string{
	"simulator": "Waiting for a simulator. Start your game's headless process for this version, and the trials begin.",
	"runner":    "Waiting for a model's runner. Start seatline-agent with the entrant's token, wherever the model's key is.",
}

func guardrailsNote(verdicts []results.Verdict) string {
	if len(verdicts) == 0 {
		return "with no guardrails"
	}
	held := 0
	for _, v := range verdicts {
		if v.Status == results.Passed {
			held++
		}
	}
	return fmt.Sprintf("%d of %d guardrails held", held, len(verdicts))
}

// headings marks the figures' columns for console.Table. Only those can have a studio's text, which so stays as it is.
func headings(table results.Table) (marked []string) {
	for i, column := range table.Columns {
		if i >= table.Labels {
			column = ">" + column
		}
		marked = append(marked, column)
	}
	return marked
}
