package matches

import (
	"context"
	"errors"
	"strings"

	"github.com/seatline/seatline/internal/policyrunner"
)

// Deployed is the result of a deploy, a rollback or an import.
type Deployed struct {
	OK      bool                `json:"ok"`
	Version int                 `json:"version,omitzero"`
	Probe   *Probe              `json:"probe,omitzero"`
	Error   *policyrunner.Error `json:"error,omitzero"`
	// Approval means that it passed, and waits for the owner.
	Approval *Approval `json:"approval,omitzero"`
	Logs     []string  `json:"logs,omitempty"`
}

// Probe is what a throw-away instance did with a real observation.
type Probe struct {
	// Deferred means that the policy only loaded: there was nothing to observe yet.
	Deferred bool  `json:"deferred,omitzero"`
	Intents  int   `json:"intents"`
	Fuel     int64 `json:"fuel"`
	// Invalid is the first intent that the gate would refuse.
	Invalid *Ack `json:"invalid,omitzero"`
}

// Trial is a probe's result, with what an activation needs if it passed.
type Trial struct {
	Deployed
	// asked are the sections that the policy wants in full.
	asked            []string
	modes, matchData []byte
}

// Probe tries a policy on what a seat sees now. An error is the game's or ours, never the policy's.
func (m *Match) Probe(ctx context.Context, id SeatID, p SavedPolicy) (Trial, error) {
	var s *seat
	if err := m.do(func() { s = m.byID[id] }); err != nil {
		return Trial{}, err
	}
	return m.probe(ctx, s, p)
}

func (m *Match) probe(ctx context.Context, s *seat, p SavedPolicy) (Trial, error) {
	m.sandboxed.Add(1)
	instance, err := m.cfg.Engine.Load(m.cfg.Manifest, p.Program, m.policySeed(s))
	m.sandboxed.Add(-1)
	if err != nil {
		return FailedTrial(p, err, nil)
	}
	defer instance.Close()
	matchData, err := m.matchData(ctx, s)
	if err != nil {
		return Trial{}, err
	}
	detail, _ := m.cfg.Manifest.Detail(s.id.Role, instance.Detail())
	observation, err := m.observe(ctx, s, detail, nil)
	if err != nil {
		return Trial{}, err
	}
	m.sandboxed.Add(1)
	defer m.sandboxed.Add(-1)
	var result policyrunner.Result
	if err = instance.Init(matchData); err == nil {
		result, err = instance.Think(observation, nil)
	}
	if err != nil {
		return FailedTrial(p, err, instance.TakeLogs())
	}
	t := passedTrial(p, instance, &Probe{Intents: len(result.Intents), Fuel: result.Fuel})
	t.matchData = matchData
	for _, in := range screen(m.cfg.Manifest, s.id.Role, result.Intents) {
		if in.refusal != "" {
			t.Probe.Invalid = new(in.ack())
			break
		}
	}
	return t, nil
}

func passedTrial(p SavedPolicy, instance *policyrunner.Instance, probe *Probe) Trial {
	return Trial{
		Deployed: Deployed{OK: true, Probe: probe, Logs: shownLogs(p.Foreign, instance.TakeLogs())},
		asked:    instance.Detail(), modes: instance.Modes(),
	}
}

// FailedTrial turns a policy's own error into a result, and passes any other on.
func FailedTrial(p SavedPolicy, err error, logs []string) (Trial, error) {
	failure, ok := errors.AsType[*policyrunner.Error](err)
	if !ok {
		return Trial{}, err
	}
	return Trial{Deployed: Deployed{Error: shownError(p.Foreign, failure), Logs: shownLogs(p.Foreign, append(logs, failure.Logs...))}}, nil
}

// shownError and shownLogs are the only ways for a policy's own text to reach an agent.
// The error's logs are shown beside it, cut to fit.
func shownError(foreign bool, err *policyrunner.Error) *policyrunner.Error {
	if foreign {
		return &policyrunner.Error{Code: err.Code}
	}
	bare := *err
	bare.Logs, bare.Message, bare.File = nil, printable(bare.Message), printable(bare.File)
	return &bare
}

func shownLogs(foreign bool, lines []string) []string {
	if foreign {
		return nil
	}
	tail := logTail(lines)
	for i, line := range tail {
		tail[i] = printable(line)
	}
	return tail
}

// printable replaces the control characters that JSON would spell with six, so that text at most doubles in a result.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}
