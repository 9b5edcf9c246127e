package simulation

import (
	"context"
	"errors"
	"sync"

	"github.com/seatline/seatline/internal/matches"
)

const maxRecordBytes = 64 << 20

// scratch is the [matches.Store] of a simulation. It keeps only the end, and the record if that is asked for.
type scratch struct {
	roster   matches.Roster
	policies map[matches.SeatID]*shelf
	// last is the checkpoint that ended the match. It may be read once the match has stopped.
	last matches.Checkpoint
	// recording is cleared if the record grows too long to keep.
	recording bool
	record    []byte
}

func (s *scratch) Roster(context.Context) (matches.Roster, error) { return s.roster, nil }

func (s *scratch) Save(_ context.Context, c matches.Checkpoint) (int64, error) {
	if s.recording = s.recording && len(s.record)+len(c.Entries) <= maxRecordBytes; s.recording {
		s.record = append(s.record, c.Entries...)
	} else {
		s.record = nil
	}
	if c.End != nil {
		s.last = c
	}
	return s.roster.Revision, nil
}

func (s *scratch) Library(o matches.Occupant) matches.Library { return s.policies[o.Seat] }

func (s *scratch) Memory(context.Context, matches.SeatID) ([]byte, error) { return nil, nil }

// shelf is a [matches.Library] of the one policy that a seat plays.
type shelf struct {
	policy matches.SavedPolicy

	mu sync.Mutex
	// failed is the status that a failed probe left.
	failed *matches.PolicyStatus
}

func (s *shelf) Versions(context.Context) ([]matches.PolicyVersion, error) {
	p := s.policy
	return []matches.PolicyVersion{{Turn: 1, PolicyHash: p.PolicyHash, Probe: matches.Passed, Foreign: p.Foreign, Status: matches.PolicyStatus{Version: p.Version}}}, nil
}

func (s *shelf) Policy(context.Context, int) (matches.SavedPolicy, error) { return s.policy, nil }

func (s *shelf) Choose(context.Context, matches.SavedPolicy, matches.Verdict) (matches.PolicyVersion, error) {
	return matches.PolicyVersion{}, errors.New("a simulation has no agent to deploy")
}

func (s *shelf) Propose(context.Context, matches.SavedPolicy, matches.Verdict) (*matches.Approval, error) {
	return nil, errors.New("a simulation has no agent to deploy")
}

func (s *shelf) Note(_ context.Context, status matches.PolicyStatus, _ matches.Verdict) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failed = &status
	return nil
}
