package matches

import (
	"context"
	"slices"
	"time"
)

const adoptRetry = time.Second

// adoptIfNew seats a saved policy when the library has had a turn that the match has not seen:
// at seating, after a takeover, or when a policy was stored without going through the match.
func (m *Match) adoptIfNew(s *seat) {
	d := &s.deploys
	// With no agent, the policy that starts the match is the one that finishes it.
	frozen := s.Controller == Policy && m.phase >= starting
	if !s.automated() || s.PolicyTurn <= d.seen || m.cfg.Manifest.Control.Policy == nil || frozen && d.seen > 0 {
		return
	}
	d.seen = s.PolicyTurn
	d.adopting++
	library := m.cfg.Store.Library(s.Occupant)
	m.spawn(func() {
		holdsStart := true
		for {
			var attached, left bool
			if m.do(func() { attached, left = m.link.attached, s.left }) != nil || left {
				return
			}
			err := m.adopt(m.life, s, library, frozen)
			// A game that is there but gives no observation must not keep a live match from starting.
			lets := holdsStart && (err == nil || attached && m.cfg.Job == nil)
			holdsStart = holdsStart && !lets
			m.post(func() {
				if lets {
					d.adopting--
				}
				if err == nil {
					d.pending = 0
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

// adopt tries the library's versions in order, down to the one that is playing, until one works.
func (m *Match) adopt(ctx context.Context, s *seat, library Library, frozen bool) error {
	release, err := m.takeTurn(ctx, s)
	if err != nil {
		return err
	}
	defer release()
	versions, err := library.Versions(ctx)
	if err != nil {
		return err
	}
	var resume *PolicyResume
	if err := m.do(func() {
		resume = s.deploys.resume
		versions = slices.DeleteFunc(versions, func(v PolicyVersion) bool {
			return v.Probe == Failed || s.policy != nil && v.Turn <= s.policy.Turn || frozen && resume != nil && v.Status.Version != resume.Status.Version
		})
		if len(versions) > 0 && resume == nil {
			s.deploys.pending = versions[0].Status.Version
		}
	}); err != nil {
		return err
	}
	var first *Refusal
	for _, v := range versions {
		refusal, err := m.seatVersion(ctx, s, library, v, resume)
		if err != nil {
			return err
		}
		if refusal == nil {
			break
		}
		if first == nil {
			first = refusal
			m.post(func() { m.refuse(s, refusal) })
		}
	}
	if first == nil && len(versions) > 0 {
		m.post(func() { s.deploys.refused, s.deploys.trouble = nil, "" })
	}
	return nil
}

func (m *Match) refuse(s *seat, refusal *Refusal) {
	s.deploys.refused, s.deploys.trouble = refusal, refusal.Code
	s.nudge()
	m.failJobFor(s)
}

// seatVersion makes a saved version the seat's policy, or says why it cannot be.
func (m *Match) seatVersion(ctx context.Context, s *seat, library Library, v PolicyVersion, resume *PolicyResume) (*Refusal, error) {
	version := v.Status.Version
	if v.PolicyHash != m.cfg.PolicyHash {
		return &Refusal{Version: version, Code: StalePolicy}, nil
	}
	p, err := library.Policy(ctx, version)
	if err != nil {
		return nil, err
	}
	if resume != nil && resume.Status.Version == version {
		matchData, err := m.matchData(ctx, s)
		if err != nil {
			return nil, err
		}
		again := resume.clone()
		again.Turn, again.Remembered = v.Turn, false
		var memory []byte
		if resume.Remembered {
			if memory, err = m.cfg.Store.Memory(ctx, s.id); err != nil {
				return nil, err
			}
		}
		if memory == nil && (again.Status.Calls > 0 || !m.cfg.Snapshot.LetGo) {
			again.Status.Restarts++
		}
		return nil, m.do(func() { m.activate(s, again, p, matchData, memory) })
	}

	t, err := m.probe(ctx, s, p)
	if err != nil {
		return nil, err
	}
	if !t.OK {
		refusal := &Refusal{Version: version, Code: PolicyFailed, Error: t.Error}
		return refusal, library.Note(ctx, t.Status(version, v.Foreign), Failed)
	}
	if v.Probe == Pending {
		if err := library.Note(ctx, PolicyStatus{Version: version, Imported: v.Foreign}, Passed); err != nil {
			return nil, err
		}
	}
	return nil, m.do(func() { m.activate(s, m.fresh(s, v, t), p, t.matchData, nil) })
}
