package matches

import (
	"context"

	"github.com/seatline/seatline/internal/commanders/settings"
)

// deploys is the state of a seat's changes of policy.
type deploys struct {
	// busy lets one deploy or adoption run at a time.
	busy chan struct{}
	// seen is the library's latest turn that the match knows of.
	seen int
	// pending is the version that an adoption has yet to try.
	pending int
	// adopting counts the adoptions that the start still waits for.
	adopting int
	// resume is the policy that played under the last holder, until it plays again.
	resume *PolicyResume
	// refused is a saved policy that could not take the seat. Its code stays in trouble until the agent answers.
	refused *Refusal
	trouble string
}

// DeployRequest is a policy for a seat.
type DeployRequest struct {
	Caller
	Candidate Candidate
}

// Deploy probes a policy and, only if that passes, stores it and lets it replace the seat's.
func (m *Match) Deploy(ctx context.Context, req DeployRequest) (Deployed, error) {
	return visit(ctx, m, req.Caller, func(s *seat) (Deployed, error) {
		release, err := m.takeTurn(ctx, s)
		if err != nil {
			return Deployed{}, err
		}
		defer release()
		workshop := Workshop{
			Engine: m.cfg.Engine, Manifest: m.cfg.Manifest, PolicyHash: m.cfg.PolicyHash, SurfaceHash: m.cfg.SurfaceHash, Role: s.id.Role,
		}
		if err := m.do(func() {
			if settings.Grants(s.Settings, settings.Policy) {
				workshop.Library, workshop.Supervised = m.cfg.Store.Library(s.Occupant), settings.Supervises(s.Settings)
			}
		}); err != nil {
			return Deployed{}, err
		}
		if workshop.Library == nil {
			return Deployed{}, OutOfScope(settings.Policy)
		}

		var t Trial
		p, err := workshop.Prepare(ctx, req.Candidate)
		if err != nil {
			t, err = FailedTrial(p, err, nil)
		} else {
			t, err = m.probe(ctx, s, p)
		}
		if err != nil || !t.OK {
			return t.Deployed, err
		}
		// The owner may have begun to supervise while it was being built.
		_ = m.do(func() { workshop.Supervised = workshop.Supervised || settings.Supervises(s.Settings) })
		deployed, kept, err := workshop.Keep(ctx, p, t)
		if err != nil || !deployed.OK {
			return deployed, err
		}
		// If the match has stopped meanwhile, the deploy stands: the next holder or match adopts it.
		_ = m.do(func() {
			s.deploys.seen, s.deploys.refused, s.deploys.trouble = max(kept.Turn, s.deploys.seen), nil, ""
			m.activate(s, m.fresh(s, kept, t), p, t.matchData, nil)
			m.startIfReady()
		})
		return deployed, nil
	})
}

func (m *Match) takeTurn(ctx context.Context, s *seat) (release func(), err error) {
	select {
	case s.deploys.busy <- struct{}{}:
		return func() { <-s.deploys.busy }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-m.done:
		return nil, ErrGone
	}
}

// fresh is the state in which a version that has passed its trial begins to play.
func (m *Match) fresh(s *seat, v PolicyVersion, t Trial) PolicyResume {
	detail, _ := m.cfg.Manifest.Detail(s.id.Role, t.asked)
	return PolicyResume{Turn: v.Turn, Status: PolicyStatus{Version: v.Status.Version, Imported: v.Foreign}, Detail: detail, Modes: t.modes}
}
