package matches

import (
	"context"
	"errors"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// deploys is the state of a seat's changes of policy.
type deploys struct {
	// turn lets one deploy or adoption run at a time.
	turn chan struct{}
	// newest is the highest version of the library that the match knows of.
	newest int
	// unsettled counts adoptions under way, and adopting those that the start still waits for.
	unsettled, adopting int
	// resume is the policy that played under the last holder, until it plays again.
	resume *PolicyResume
	// refused is a saved policy that could not take the seat. Its code stays in trouble until the agent answers.
	refused *Refusal
	trouble string
}

// DeployRequest is a policy for a seat.
type DeployRequest struct {
	Caller
	Artifact policyrunner.Program
}

// Deployed is the result of a deploy.
type Deployed struct {
	OK      bool                `json:"ok"`
	Version int                 `json:"version,omitzero"`
	Probe   *Probe              `json:"probe,omitzero"`
	Error   *policyrunner.Error `json:"error,omitzero"`
	Logs    []string            `json:"logs,omitempty"`
}

// Probe is what a throw-away instance did with a real observation.
type Probe struct {
	// Deferred means that the script only loaded: there is no seat to observe yet.
	Deferred bool  `json:"deferred,omitzero"`
	Intents  int   `json:"intents"`
	Fuel     int64 `json:"fuel"`
	// Invalid is the first intent that the gate would refuse.
	Invalid *Ack `json:"invalid,omitzero"`
}

// trial is a probe's result, with what an activation needs if it passed.
type trial struct {
	Deployed
	detail    []string
	matchData []byte
}

// Deploy probes a policy and, only if that passes, stores it and lets it replace the seat's.
func (m *Match) Deploy(ctx context.Context, req DeployRequest) (Deployed, error) {
	return visit(ctx, m, req.Caller, func(s *seat) (Deployed, error) {
		release, err := m.takeTurn(ctx, s)
		if err != nil {
			return Deployed{}, err
		}
		defer release()
		granted := false
		if err := m.do(func() { granted = settings.Grants(s.Settings, settings.Policy) }); err != nil {
			return Deployed{}, err
		}
		if !granted {
			return Deployed{}, OutOfScope(settings.Policy)
		}
		t, err := m.probe(ctx, s, req.Artifact)
		if err != nil || !t.OK {
			return t.Deployed, err
		}
		// A caller that leaves now must not leave a version stored and not playing.
		storing, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
		defer cancel()
		t.Version, err = m.cfg.Store.Library(req.Commander, s.id.Role).Add(storing, req.Artifact, m.cfg.PolicyHash, Passed)
		if err != nil {
			return Deployed{}, err
		}
		// If the match has stopped meanwhile, the deploy stands: the next holder or match adopts it.
		_ = m.do(func() {
			s.deploys.newest, s.deploys.refused, s.deploys.trouble = t.Version, nil, ""
			m.activate(s, PolicyResume{PolicyStatus{Version: t.Version}, t.detail}, req.Artifact, t.matchData)
			m.startIfReady()
		})
		return t.Deployed, nil
	})
}

func (m *Match) takeTurn(ctx context.Context, s *seat) (release func(), err error) {
	select {
	case s.deploys.turn <- struct{}{}:
		return func() { <-s.deploys.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-m.done:
		return nil, ErrGone
	}
}

// probe runs a throw-away instance on a real observation. An error is the game's or ours, never the policy's.
func (m *Match) probe(ctx context.Context, s *seat, artifact policyrunner.Program) (t trial, err error) {
	instance, err := m.cfg.Engine.Load(m.cfg.Manifest, artifact, m.policySeed(s))
	if err != nil {
		t.Deployed, err = failedDeploy(err, nil)
		return t, err
	}
	defer instance.Close()
	t.detail, _ = m.cfg.Manifest.Detail(s.id.Role, instance.Detail())
	if t.matchData, err = m.matchData(ctx, s); err != nil {
		return t, err
	}
	observation, err := m.observe(ctx, s, t.detail, nil)
	if err != nil {
		return t, err
	}
	var result policyrunner.Result
	if err = instance.Init(t.matchData); err == nil {
		result, err = instance.Think(observation, nil)
	}
	if err != nil {
		t.Deployed, err = failedDeploy(err, instance.TakeLogs())
		return t, err
	}
	t.Deployed = Deployed{OK: true, Probe: &Probe{Intents: len(result.Intents), Fuel: result.Fuel}, Logs: logTail(instance.TakeLogs())}
	for _, in := range screen(m.cfg.Manifest, s.id.Role, result.Intents) {
		if in.refusal != "" {
			t.Probe.Invalid = new(in.ack())
			break
		}
	}
	return t, nil
}

// CheckPolicy is as much of a probe as can be made without a seat: the script must load.
func CheckPolicy(engine *policyrunner.Engine, m *manifest.Manifest, artifact policyrunner.Program) (Deployed, error) {
	instance, err := engine.Load(m, artifact, 0)
	if err != nil {
		return failedDeploy(err, nil)
	}
	defer instance.Close()
	return Deployed{OK: true, Probe: &Probe{Deferred: true}, Logs: logTail(instance.TakeLogs())}, nil
}

// failedDeploy turns a policy's own error into a result, and passes any other on.
func failedDeploy(err error, logs []string) (Deployed, error) {
	failure, ok := errors.AsType[*policyrunner.Error](err)
	if !ok {
		return Deployed{}, err
	}
	return Deployed{Error: withoutLogs(failure), Logs: logTail(append(logs, failure.Logs...))}, nil
}

// withoutLogs keeps an error small; its logs are shown beside it, cut to fit.
func withoutLogs(err *policyrunner.Error) *policyrunner.Error {
	bare := *err
	bare.Logs = nil
	return &bare
}
