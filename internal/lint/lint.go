package lint

import (
	"fmt"
	"io"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
)

// The severities of a finding.
const (
	Error   = "error"
	Warning = "warning"
)

// maxPerCode keeps one habit of a large manifest from burying the other findings.
const maxPerCode = 50

// Finding is one thing to fix. Its Code is stable; docs/lint.md lists them.
type Finding struct {
	Severity string `json:"severity"`
	Code     string `json:"code"`
	manifest.Problem
}

// Report is what lint says of a manifest. Of one that is refused it has only the findings.
type Report struct {
	OK       bool      `json:"ok"`
	Game     string    `json:"game,omitzero"`
	Version  string    `json:"version,omitzero"`
	Findings []Finding `json:"findings"`
	// Omitted counts the findings of each code past the first 50.
	Omitted     map[string]int  `json:"omitted,omitempty"`
	Observation ObservationSize `json:"observation,omitzero"`
	Tools       ToolsSize       `json:"tools,omitzero"`
	Cost        Cost            `json:"cost,omitzero"`
}

// Refused is the report of a manifest that does not parse.
func Refused(problems manifest.Problems) *Report {
	r := &Report{}
	for _, p := range problems {
		r.Findings = append(r.Findings, Finding{Error, "invalid", p})
	}
	return r
}

// Check lints a manifest. Observations, if not nil, has one recorded observation on each line.
func Check(m *manifest.Manifest, observations io.Reader, assume Assumptions) (*Report, error) {
	if err := assume.check(); err != nil {
		return nil, err
	}
	l := &linter{m: m, surface: surface.New(m), counts: map[string]int{}}
	l.Report = Report{OK: true, Game: m.ID, Version: m.Version, Omitted: map[string]int{}}
	// A studio attests these one by one, so none is left out.
	for _, p := range m.Warnings() {
		l.Findings = append(l.Findings, Finding{Warning, "free-text", p})
	}
	l.docs()
	l.vocabulary()
	l.bounds()
	if err := l.observation(observations); err != nil {
		return nil, err
	}
	l.tools()
	l.Cost = assume.cost(l.Observation.MeanBytes, l.Tools.Bytes)
	return &l.Report, nil
}

type linter struct {
	Report
	m       *manifest.Manifest
	surface *surface.Surface
	counts  map[string]int
	// explained has the words of the studio's texts.
	explained map[string]bool
}

func (l *linter) warn(code, path, fix, cause string, args ...any) {
	if l.counts[code]++; l.counts[code] > maxPerCode {
		l.Omitted[code]++
		return
	}
	l.Findings = append(l.Findings, Finding{Warning, code, manifest.Problem{Path: path, Cause: fmt.Sprintf(cause, args...), Fix: fix}})
}
