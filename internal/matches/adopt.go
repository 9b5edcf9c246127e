package matches

import (
	"context"
	"time"
)

const adoptRetry = time.Second

// adoptIfNew seats a saved policy when the library has a version that the match has not seen:
// at seating, after a takeover, or when a deploy in the lobby crossed with the seating.
func (m *Match) adoptIfNew(s *seat) {
	d := &s.deploys
	if s.Controller != Agent || s.NewestPolicy <= d.newest || m.cfg.Manifest.Control.Policy == nil {
		return
	}
	d.newest = s.NewestPolicy
	d.unsettled++
	d.adopting++
	library := m.cfg.Store.Library(s.Commander, s.id.Role)
	m.background.Go(func() {
		holdsStart := true
		for {
			var attached bool
			if m.do(func() { attached = m.link.attached }) != nil {
				return
			}
			err := m.adopt(m.life, s, library)
			// A game that is there but gives no observation must not keep the match from starting.
			lets := holdsStart && (err == nil || attached)
			holdsStart = holdsStart && !lets
			m.post(func() {
				if lets {
					d.adopting--
				}
				if err == nil {
					d.unsettled--
				}
				m.reconcile(s)
				m.startIfReady()
			})
			if err == nil {
				return
			}
			select {
			case <-time.After(adoptRetry):
			case <-m.done:
				return
			}
		}
	})
}

// adopt tries the versions that await a probe, from the newest, and then the newest that has passed one.
func (m *Match) adopt(ctx context.Context, s *seat, library Library) error {
	release, err := m.takeTurn(ctx, s)
	if err != nil {
		return err
	}
	defer release()
	versions, err := library.Versions(ctx)
	if err != nil {
		return err
	}
	var playing int
	var resume *PolicyResume
	if err := m.do(func() {
		if resume = s.deploys.resume; s.policy != nil {
			playing = s.policy.status.Version
		}
	}); err != nil {
		return err
	}
	for _, v := range versions {
		if v.Status.Version <= playing {
			break
		}
		if v.Probe == Failed {
			continue
		}
		refusal, err := m.seatVersion(ctx, s, library, v, resume)
		if err != nil || refusal == nil {
			return err
		}
		m.post(func() {
			if s.deploys.refused == nil || s.deploys.refused.Version < refusal.Version {
				s.deploys.refused, s.deploys.trouble = refusal, refusal.Code
				s.nudge()
			}
		})
		if v.Probe == Passed && (resume == nil || resume.Status.Version >= v.Status.Version) {
			break
		}
	}
	return nil
}

// seatVersion makes a saved version the seat's policy, or says why it cannot be.
func (m *Match) seatVersion(ctx context.Context, s *seat, library Library, v PolicyVersion, resume *PolicyResume) (*Refusal, error) {
	version := v.Status.Version
	if v.PolicyHash != m.cfg.PolicyHash {
		return &Refusal{Version: version, Code: StalePolicy}, nil
	}
	artifact, err := library.Artifact(ctx, version)
	if err != nil {
		return nil, err
	}
	if resume != nil && resume.Status.Version == version {
		matchData, err := m.matchData(ctx, s)
		if err != nil {
			return nil, err
		}
		again := PolicyResume{Status: resume.Status.clone(), Detail: resume.Detail}
		again.Status.Restarts++
		return nil, m.do(func() { m.activate(s, again, artifact, matchData) })
	}

	t, err := m.probe(ctx, s, artifact)
	if err != nil {
		return nil, err
	}
	if !t.OK {
		refusal := &Refusal{Version: version, Code: PolicyFailed, Error: t.Error}
		return refusal, library.Note(ctx, PolicyStatus{Version: version, LastError: t.Error, Logs: t.Logs}, Failed)
	}
	if v.Probe == Pending {
		if err := library.Note(ctx, PolicyStatus{Version: version}, Passed); err != nil {
			return nil, err
		}
	}
	return nil, m.do(func() { m.activate(s, PolicyResume{PolicyStatus{Version: version}, t.detail}, artifact, t.matchData) })
}
