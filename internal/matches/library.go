package matches

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// Library is the policies that one seat can play.
type Library interface {
	// Versions lists them from the one that was chosen last.
	Versions(ctx context.Context) ([]PolicyVersion, error)
	// Policy returns one version without its source.
	Policy(ctx context.Context, version int) (SavedPolicy, error)
	// Choose puts a policy first, storing it if it has no version yet.
	Choose(ctx context.Context, p SavedPolicy, probe Verdict) (PolicyVersion, error)
	// Propose is Choose that waits for the owner. It replaces the last proposal.
	Propose(ctx context.Context, p SavedPolicy, probe Verdict) (*Approval, error)
	// Note stores a version's status, and the verdict if it had none.
	Note(ctx context.Context, status PolicyStatus, probe Verdict) error
}

// Verdict is the result of a policy's first probe.
type Verdict string

// A policy that was deployed with neither a seat nor a simulator is Pending until it is seated.
const (
	Pending Verdict = "pending"
	Passed  Verdict = "passed"
	Failed  Verdict = "failed"
)

// PolicyVersion is one entry of a library.
type PolicyVersion struct {
	// Turn rises with each deploy, import and rollback.
	Turn       int
	PolicyHash string
	Probe      Verdict
	Foreign    bool
	Status     PolicyStatus
}

// SavedPolicy is a policy that is built.
type SavedPolicy struct {
	Version int // 0 until it is stored
	Program policyrunner.Program
	// Source is the artifact as JSON, or the package that it was imported from.
	Source                  []byte
	Detail                  []string
	PolicyHash, SurfaceHash string
	// Foreign marks someone else's code. None of its text may reach the agent.
	Foreign bool
}

// Candidate is what is asked to play: exactly one of an artifact, an import, and a version of the library.
type Candidate struct {
	Artifact *policyrunner.Artifact
	Imported *SavedPolicy
	Version  int
}

// Workshop builds and loads candidates for one role of one manifest version.
type Workshop struct {
	Engine                  *policyrunner.Engine
	Manifest                *manifest.Manifest
	PolicyHash, SurfaceHash string
	Role                    string
	Library                 Library
	// Supervised makes what passes wait for the owner.
	Supervised bool
}

// Prepare turns a candidate into a program. A fault of the policy is a *policyrunner.Error.
func (w Workshop) Prepare(ctx context.Context, c Candidate) (p SavedPolicy, err error) {
	switch {
	case c.Artifact != nil:
		p = SavedPolicy{PolicyHash: w.PolicyHash, SurfaceHash: w.SurfaceHash}
		if i := slices.IndexFunc(w.Manifest.Starters, func(s manifest.Starter) bool { return s.Path == c.Artifact.From }); i >= 0 {
			if roles := w.Manifest.Starters[i].Roles; len(roles) > 0 && !slices.Contains(roles, w.Role) {
				return p, fault.New(fault.Invalid, "that starter is for another role; see the starters topic")
			}
		}
		if p.Program, err = w.Engine.Build(ctx, w.Manifest, *c.Artifact); err == nil {
			p.Source, err = json.Marshal(c.Artifact, json.Deterministic(true))
		}
	case c.Imported != nil:
		p = *c.Imported
	default:
		p, err = w.Library.Policy(ctx, c.Version)
	}
	if err == nil && p.PolicyHash != w.PolicyHash {
		err = &policyrunner.Error{Code: StalePolicy, Message: "it was written for other observations or intents than this version of the game has"}
	}
	return p, err
}

// Check is as much of a probe as can be made with nothing to observe: the policy must load.
func (w Workshop) Check(p SavedPolicy) (Trial, error) {
	instance, err := w.Engine.Load(w.Manifest, p.Program, 0)
	if err != nil {
		return FailedTrial(p, err, nil)
	}
	defer instance.Close()
	return passedTrial(p, instance, &Probe{Deferred: true}), nil
}

// Keep stores a policy that has passed a trial as the library's first, and returns the deploy's result.
func (w Workshop) Keep(ctx context.Context, p SavedPolicy, t Trial) (Deployed, PolicyVersion, error) {
	// A caller that leaves now must not leave a version stored and not playing.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	verdict := Passed
	if t.Probe.Deferred {
		verdict = Pending
	}
	p.Detail = t.asked
	if w.Supervised {
		approval, err := w.Library.Propose(ctx, p, verdict)
		t.OK, t.Approval = false, approval
		return t.Deployed, PolicyVersion{}, err
	}
	kept, err := w.Library.Choose(ctx, p, verdict)
	t.Version = kept.Status.Version
	return t.Deployed, kept, err
}
