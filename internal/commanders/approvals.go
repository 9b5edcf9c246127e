package commanders

import (
	"context"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/surface"
)

// proposal is what a request for a deploy or a rollback stores.
type proposal struct {
	Policy matches.SavedPolicy
	Probe  matches.Verdict
}

// Propose keeps a policy that has passed its probe until the owner answers. It replaces the role's last request.
func (l Library) Propose(ctx context.Context, p matches.SavedPolicy, probe matches.Verdict) (approval *matches.Approval, err error) {
	kind, version := matches.RollbackApproval, p.Version
	if version != 0 {
		p.Program = policyrunner.Program{} // the library has it
	}
	candidate, err := json.Marshal(proposal{p, probe})
	if err != nil {
		return nil, err
	}
	err = l.Store.Tx(ctx, l.Tenant, func(q *db.Queries) error {
		if _, err := q.LockCommander(ctx, l.Commander); err != nil {
			return err
		}
		if p.Version == 0 {
			kept, err := q.ListPolicies(ctx, db.ListPoliciesParams{Commander: l.Commander, Role: l.Role})
			if err != nil {
				return err
			}
			kind, version = matches.DeployApproval, 1
			for _, row := range kept {
				version = max(version, int(row.Version)+1)
			}
		}
		approval, err = l.request(ctx, q, kind, version, candidate)
		return err
	})
	return approval, err
}

func (l Library) request(ctx context.Context, q *db.Queries, kind string, version int, candidate []byte) (*matches.Approval, error) {
	approval := &matches.Approval{ID: store.NewID("ap"), Kind: kind, Version: version, Status: matches.Awaited}
	_, err := q.RequestApproval(ctx, db.RequestApprovalParams{
		Commander: l.Commander, Role: l.Role, Approval: approval.ID, Kind: kind, PolicyVersion: int32(version), Candidate: candidate,
	})
	return approval, err
}

// Approval returns the latest request of an agent's role, or nil. Told is false from the owner's answer until TellApproval.
func (s *Service) Approval(ctx context.Context, a *Agent, role string) (approval *matches.Approval, told bool, err error) {
	rows, err := s.Store.For(a.Tenant).ListApprovals(ctx, a.Commander)
	for _, row := range rows {
		if row.Role == role {
			return &matches.Approval{ID: row.ID, Kind: row.Kind, Version: int(row.Version), Status: row.Status}, row.Told || row.Status == matches.Awaited, nil
		}
	}
	return nil, true, err
}

// TellApproval notes that the agent has had the owner's answer.
func (s *Service) TellApproval(ctx context.Context, a *Agent, approval string) error {
	return s.Store.For(a.Tenant).TellApproval(ctx, db.TellApprovalParams{Commander: a.Commander, Approval: approval})
}

// Awaited lists a commander's requests that wait for its owner, without their code.
func (s *Service) Awaited(ctx context.Context, t store.Tenant, commander string) (all []*pb.Approval, err error) {
	rows, err := s.Store.For(t).ListApprovals(ctx, commander)
	for _, row := range rows {
		if row.Status == matches.Awaited {
			all = append(all, &pb.Approval{Id: row.ID, Role: row.Role, Kind: row.Kind, Version: row.Version, Status: row.Status, CreatedAt: timestamppb.New(row.CreatedAt)})
		}
	}
	return all, err
}

// Request names an approval. Role, if set, must be its role.
type Request struct{ Commander, Role, ID string }

func (r Request) read(ctx context.Context, q *db.Queries) (row db.Approval, p proposal, err error) {
	row, err = q.GetApproval(ctx, db.GetApprovalParams{Commander: r.Commander, Approval: r.ID})
	switch {
	case store.IsNotFound(err), err == nil && (row.Status != matches.Awaited || r.Role != "" && r.Role != row.Role):
		err = matches.ErrNoApproval
	case row.Candidate != nil:
		err = json.Unmarshal(row.Candidate, &p)
	}
	return row, p, err
}

// Answer carries a request out, or declines it, and wakes its agent.
func (s *Service) Answer(ctx context.Context, t store.Tenant, r Request, approve bool) error {
	row, p, err := r.read(ctx, s.Store.For(t))
	if err != nil {
		return err
	}
	library := Library{s.Store, t, r.Commander, row.Role}
	if approve {
		if err := s.prepare(ctx, library, row, p); err != nil {
			return err
		}
	}
	return s.change(ctx, t, r.Commander, func(q *db.Queries, _ locked) error {
		// Again under the lock: it may have been replaced, and what is approved must be what was read.
		if _, _, err := r.read(ctx, q); err != nil {
			return err
		}
		answer := db.AnswerApprovalParams{Commander: r.Commander, Approval: r.ID, Status: matches.Declined, PolicyVersion: row.Version}
		if approve {
			answer.Status = matches.Approved
		}
		if approve && row.Kind != matches.PublishApproval {
			chosen, err := library.choose(ctx, q, p.Policy, p.Probe)
			if err != nil {
				return cannotApprove(err)
			}
			answer.PolicyVersion = chosen.Version
		}
		return q.AnswerApproval(ctx, answer)
	})
}

// prepare does what an approval needs before the commander is locked: a publication locks all of its owner's.
func (s *Service) prepare(ctx context.Context, library Library, row db.Approval, p proposal) error {
	game, err := s.Playing(ctx, library.Tenant, library.Commander)
	switch {
	case err != nil:
		return err
	case row.Kind != matches.PublishApproval && p.Policy.PolicyHash != game.PolicyHash:
		return fault.New(fault.ApprovalFailed, "the game has changed since this policy was written; decline it, and let the agent write another")
	case row.Kind != matches.PublishApproval:
		return nil
	case game.Manifest.Control.Pool == nil:
		return fault.New(fault.ApprovalFailed, "the game no longer has a pool")
	}
	_, _, err = library.publish(ctx, game, row.Version, false)
	return cannotApprove(err)
}

func cannotApprove(err error) error {
	if err == nil || fault.Is(err, fault.Internal) {
		return err
	}
	return fault.New(fault.ApprovalFailed, "it cannot be carried out: %s", fault.From(err).Message)
}

// Playing returns the version that a commander's agent sees: its match's, or else the promoted one.
func (s *Service) Playing(ctx context.Context, t store.Tenant, commander string) (*surface.Surface, error) {
	c, err := s.Store.For(t).LockCommander(ctx, commander)
	if err != nil {
		return nil, err
	}
	seats, err := s.Store.For(t).ListOwnerSeats(ctx, c.Owner)
	if err != nil {
		return nil, err
	}
	for _, seat := range seats {
		if store.Value(seat.Commander) == commander {
			return s.Tenants.Version(ctx, t, c.Game, seat.Version)
		}
	}
	return s.Tenants.Resolve(ctx, t, c.Game, "")
}
