package results

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
)

// MaxBytes bounds a results.json that Read takes.
const MaxBytes = 512 << 20

// These are above anything that a spec may ask for. They bound the work that a file from elsewhere can cause.
const (
	maxTrials     = 100_000
	maxNames      = 128
	maxSides      = 64
	maxScenarios  = 256
	maxRuns       = 100
	maxGuardrails = 64
)

// Read takes the series and the trials of a results.json, and computes all else again. Its errors are fault.Invalid.
func Read(data []byte) (*Results, error) {
	if len(data) > MaxBytes {
		return nil, invalid("it is larger than %d MiB", MaxBytes>>20)
	}
	var file struct {
		Format     string             `json:"format"`
		Version    int                `json:"version"`
		State      string             `json:"state"`
		Series     series.Frozen      `json:"series"`
		Trials     []series.Trial     `json:"trials"`
		Authorings []series.Authoring `json:"authorings"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file)
	switch {
	case err != nil:
		return nil, invalid("it is not a whole results.json: %.200s", err)
	case file.Format != Format:
		return nil, invalid("it is not a results.json: its format is not %q", Format)
	case file.Version != Version:
		return nil, invalid("it has version %d of the format, and this program reads version %d", file.Version, Version)
	}
	return Compute(series.Facts{State: file.State, Frozen: file.Series, Trials: file.Trials, Authorings: file.Authorings})
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

// check refuses facts that no series could have recorded.
func (r *Results) check() error {
	frozen, names := r.Series, r.names()
	switch {
	case !slices.Contains([]string{series.Running, series.Done, series.Aborted}, r.State):
		return invalid("state: must be done or aborted")
	case len(frozen.Entrants) == 0 || len(names) > maxNames:
		return invalid("series.entrants: there must be 1 to %d, with the references", maxNames)
	case len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names):
		return invalid("series.entrants: two have one name")
	case len(r.Trials) > maxTrials, len(frozen.Scenarios) > maxScenarios, frozen.Runs > maxRuns,
		len(r.Authorings) > maxNames*maxRuns, len(frozen.Guardrails) > maxGuardrails:
		return invalid("there may be %d trials, %d scenarios, %d runs and %d guardrails at most", maxTrials, maxScenarios, maxRuns, maxGuardrails)
	}
	for i, t := range r.Trials {
		if err := r.checkTrial(t, names); err != nil {
			return invalid("trials[%d].%s", i, err)
		}
	}
	return nil
}

func (r *Results) checkTrial(t series.Trial, names []string) error {
	switch {
	case !slices.Contains([]string{series.Final, series.Truncated, series.Failed, series.Unplayed}, t.Disposition):
		return invalid("disposition: must be final, truncated, failed or unplayed")
	case !slices.ContainsFunc(r.Series.Scenarios, func(s series.Scenario) bool { return s.Name == t.Scenario }):
		return invalid("scenario: the series has none of this name")
	case len(t.Sides) > maxSides:
		return invalid("sides: there may be %d at most", maxSides)
	}
	for i, side := range t.Sides {
		if !slices.Contains(names, side.Entrant) {
			return invalid("sides[%d].entrant: the series has none of this name", i)
		}
		if _, known := points[side.Outcome]; !known && t.Disposition == series.Final {
			return invalid("sides[%d].outcome: must be win, loss or draw in a final trial", i)
		}
	}
	return nil
}
