package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/seatline/seatline/internal/bridge"
	"github.com/seatline/seatline/internal/runner/model"
)

// Runner is a model, with what is known of it.
type Runner struct {
	Provider model.Provider
	Model    string
	// Window is the model's context, and MaxOutput the most for one reply, in tokens.
	Window, MaxOutput int64
	// Prices is nil if they are not known.
	Prices   *Prices
	Progress io.Writer
	// Sleep waits before a provider or a series is asked again. Nil uses the clock.
	Sleep func(context.Context, time.Duration)
}

// Job is one conversation: a match, or an authoring run.
type Job struct {
	Authoring bool
	// Brief follows the kickoff prompt.
	Brief  string
	Limits Limits

	// earlier is what a series' task had used before, and report hears the totals after each call of the model.
	earlier *Usage
	report  func(context.Context, Usage) error
}

// Ending says why a job ended.
type Ending string

// The first five are those that a series knows.
const (
	Done        Ending = "done"
	Timeout     Ending = "timeout"
	Budget      Ending = "budget"
	ModelError  Ending = "model_error"
	Unavailable Ending = "provider_unavailable"
	// Closed is a task that its series ended first.
	Closed      Ending = "closed"
	Interrupted Ending = "interrupted"
	// Failed comes with an error.
	Failed Ending = "error"
)

// Summary is how a job went.
type Summary struct {
	Task   string `json:"task,omitzero"`
	Ending Ending `json:"ending"`
	Reason string `json:"reason,omitzero"`
	// Outcome is the match's, "unseated" or "unknown".
	Outcome string  `json:"outcome,omitzero"`
	Seconds float64 `json:"seconds"`
	Usage   Usage   `json:"usage"`

	charged Limits
}

// stop carries an ending up to Run.
type stop struct {
	ending Ending
	reason string
}

func (s *stop) Error() string { return s.reason }

// Check refuses settings with which a limit could not be kept.
func (r Runner) Check(limits Limits) error {
	switch {
	case r.MaxOutput < leastOutput || r.MaxOutput > r.Window/2:
		return fmt.Errorf("--max-output must be from %d tokens to half of --context", leastOutput)
	case limits.Tokens < 0 || !amount(limits.CostUSD) || limits.Time < 0:
		return errors.New("a limit must be a number above 0, or 0 for none")
	case r.Prices == nil && limits.CostUSD > 0:
		return errors.New("a limit on cost needs --price-input and --price-output")
	case r.Prices != nil && (!amount(r.Prices.Input) || !amount(r.Prices.Output) || !amount(r.Prices.CacheRead) || !amount(r.Prices.CacheWrite)):
		return errors.New("a price must be 0 or more, in US dollars for a million tokens")
	}
	return nil
}

// Run does one job. Its summary has the usage whatever happens, and an error is one for the operator to mend.
func (r Runner) Run(ctx context.Context, game bridge.Config, job Job) (Summary, error) {
	c := &conversation{Runner: r, job: job, meter: newMeter(job, r), began: time.Now()}
	err := r.Check(job.Limits)
	if err == nil {
		err = c.run(ctx, game)
	}
	summary := Summary{Ending: Failed, Outcome: c.seats.outcome, Seconds: time.Since(c.began).Round(time.Millisecond).Seconds(), Usage: c.meter.total, charged: c.meter.charged}
	switch stopped, ok := errors.AsType[*stop](err); {
	case ok:
		summary.Ending, summary.Reason, err = stopped.ending, stopped.reason, nil
	case ctx.Err() != nil:
		summary.Ending, err = Interrupted, nil
	default:
		summary.Reason = err.Error()
	}
	return summary, err
}

// say shows one line of progress. Its parts may be a model's or a studio's text.
func (r Runner) say(format string, parts ...any) {
	fmt.Fprintln(r.Progress, model.Line(fmt.Sprintf(format, parts...), 500))
}
