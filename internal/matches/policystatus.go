package matches

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/policyrunner"
)

// Even if every character needs escaping, the log, two errors and the modes fit one result.
const (
	keptLogBytes = 2500
	keptLogLines = 50
)

// PolicyStatus is how a policy has done in one match.
type PolicyStatus struct {
	Version int `json:"version"`
	// Imported means that its log, its errors' text and its modes are withheld.
	Imported        bool    `json:"imported,omitzero"`
	Calls           int64   `json:"calls"`
	Timeouts        int64   `json:"timeouts"`
	Errors          int64   `json:"errors"`
	MeanMs          float64 `json:"meanMs"`
	MaxMs           float64 `json:"maxMs"`
	Fuel            int64   `json:"fuel"`
	IntentsEmitted  int64   `json:"intentsEmitted"`
	IntentsRejected int64   `json:"intentsRejected"`
	IntentsDropped  int64   `json:"intentsDropped,omitzero"`
	// Rejections counts rejected intents by code; the game's own are "game:CODE".
	Rejections  map[string]int64    `json:"rejections,omitempty"`
	LastInvalid *Ack                `json:"lastInvalid,omitzero"`
	LastError   *policyrunner.Error `json:"lastError,omitzero"`
	// Restarts counts the times that it lost its state: it was killed, or the match moved to another worker.
	Restarts int `json:"restarts,omitzero"`
	// GaveUp means that it was killed too often, and rests until the next deploy.
	GaveUp bool `json:"gaveUp,omitzero"`
	// Modes and Steering are filled in only for a report on a seat.
	Modes jsontext.Value `json:"modes,omitzero"`
	*Steering
	Logs []string `json:"logs"`
}

// PolicyReport is what an agent can learn of its policies.
type PolicyReport struct {
	Policy *PolicyStatus `json:"policy"`
	// Pending is a newer version that awaits its probe.
	Pending int `json:"pending,omitzero"`
	// Refused is a newer version that could not take the seat.
	Refused *Refusal `json:"refused,omitzero"`
}

// Refusal says why a saved policy is not playing.
type Refusal struct {
	Version int `json:"version"`
	// Code is policy_failed or stale_policy.
	Code  string              `json:"code"`
	Error *policyrunner.Error `json:"error,omitzero"`
}

func (p PolicyStatus) clone() PolicyStatus {
	p.Rejections, p.Logs = maps.Clone(p.Rejections), slices.Clone(p.Logs)
	return p
}

func (p *PolicyStatus) timeCall(took time.Duration) {
	ms := float64(took) / float64(time.Millisecond)
	p.Calls++
	p.MeanMs += (ms - p.MeanMs) / float64(p.Calls)
	p.MaxMs = max(p.MaxMs, ms)
}

func (p *PolicyStatus) fail(err *policyrunner.Error) {
	if p.LastError = shownError(p.Imported, err); err.Code == policyrunner.Timeout {
		p.Timeouts++
	} else {
		p.Errors++
	}
}

// Status is that of a version that has done nothing but fail this trial.
func (t Trial) Status(version int, foreign bool) PolicyStatus {
	status := PolicyStatus{Version: version, Imported: foreign, Logs: t.Logs}
	status.fail(t.Error)
	return status
}

func (p *PolicyStatus) reject(why outcomeOfInput) {
	if p.Rejections == nil {
		p.Rejections = map[string]int64{}
	}
	p.IntentsRejected++
	p.Rejections[string(why)]++
}

// Rounded returns a copy whose times are short enough to read.
func (p PolicyStatus) Rounded() *PolicyStatus {
	p = p.clone()
	p.MeanMs, p.MaxMs = math.Round(p.MeanMs*1000)/1000, math.Round(p.MaxMs*1000)/1000
	return &p
}

// logTail returns the newest lines that fit a result, and the newest one at least in part.
func logTail(lines []string) []string {
	from, room := len(lines), keptLogBytes
	for from > 0 && len(lines)-from < keptLogLines && len(lines[from-1]) <= room {
		from--
		room -= len(lines[from])
	}
	if from == len(lines) && from > 0 {
		last := []rune(lines[from-1])
		return []string{string(last[:min(len(last), keptLogBytes)])}
	}
	return lines[from:]
}

func (p PolicyResume) report(tick int64) *PolicyStatus {
	status := p.Status.Rounded()
	if !status.Imported {
		status.Modes = p.Modes
	}
	if p.Steering.at(tick+1) != nil {
		status.Steering = p.Steering
	}
	return status
}

// PolicyStatus reports on the seat's policy.
func (m *Match) PolicyStatus(ctx context.Context, c Caller) (PolicyReport, error) {
	return visit(ctx, m, c, func(s *seat) (report PolicyReport, err error) {
		err = m.do(func() {
			report.Refused, report.Pending = s.deploys.refused, s.deploys.pending
			if s.policy != nil {
				report.Policy = s.policy.report(m.tick)
			} else if s.deploys.resume != nil {
				report.Policy = s.deploys.resume.report(m.tick)
			}
		})
		return report, err
	})
}
