package commanders

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/surface"
)

// States of a pool entry.
const (
	PoolListed      = "listed"
	PoolDisabled    = "disabled"
	PoolUnpublished = "unpublished"
)

// Publish copies the policy that plays into the pool, and returns its entry. Publishing it again returns the same entry.
// Under supervision a new one waits for the owner instead.
func (l Library) Publish(ctx context.Context, game *surface.Surface, supervised bool) (entry string, approval *matches.Approval, err error) {
	report, err := l.Report(ctx, game.PolicyHash)
	if err != nil {
		return "", nil, err
	}
	if report.Policy == nil || report.Pending != 0 {
		return "", nil, fault.New(fault.Invalid, "only a policy that has passed its probe can be published; policy_status shows yours")
	}
	return l.publish(ctx, game, int32(report.Policy.Version), supervised)
}

func (l Library) publish(ctx context.Context, game *surface.Surface, version int32, supervised bool) (entry string, approval *matches.Approval, err error) {
	err = l.Store.Tx(ctx, l.Tenant, func(q *db.Queries) error {
		owned, err := q.LockOwnerCommanders(ctx, l.Commander)
		if err != nil {
			return err
		}
		if !slices.Contains(owned, l.Commander) {
			return fault.New(fault.Forbidden, "only a named commander can publish")
		}
		entries, err := q.ListOwnerPoolEntries(ctx, owned)
		if err != nil {
			return err
		}
		for _, e := range entries {
			if e.Commander == l.Commander && e.Role == l.Role && e.Version == version {
				entry = e.ID
				return nil
			}
		}
		if limit := game.Manifest.Control.Pool.MaxPublishedPerPrincipal; len(entries) >= limit {
			return fault.New(fault.QuotaExceeded, "your owner has %d policies in the pool, which is this game's limit; it lifts when one is unpublished", limit)
		}
		if supervised {
			approval, err = l.request(ctx, q, matches.PublishApproval, int(version), nil)
			return err
		}
		entry = store.NewID("p")
		return q.PublishPolicy(ctx, db.PublishPolicyParams{Entry: entry, Game: game.Manifest.ID, Commander: l.Commander, Role: l.Role, PolicyVersion: version})
	})
	return entry, approval, err
}

// ListPool returns a game's entries that are older than an id, or from the newest if it is empty.
func (s *Service) ListPool(ctx context.Context, t store.Tenant, req *pb.ListPoolRequest, before string, limit int32) (all []*pb.PoolEntry, err error) {
	promoted, err := s.Tenants.Resolve(ctx, t, req.GetGame(), "")
	if err != nil {
		return nil, err
	}
	if role := req.GetRole(); role != "" {
		if _, err := checkRoles(promoted.Manifest, []string{role}); err != nil {
			return nil, err
		}
	}
	rows, err := s.Store.For(t).ListPool(ctx, db.ListPoolParams{
		Game: req.GetGame(), Role: req.GetRole(), Everything: req.GetAll(), PolicyHash: promoted.PolicyHash,
		Before: cmp.Or(before, "q"), PageSize: limit, // "q" sorts after every entry's id
	})
	for _, row := range rows {
		all = append(all, &pb.PoolEntry{
			Id: row.ID, Game: row.Game, Role: row.Role, Owner: row.Owner, Commander: row.Commander, CommanderName: store.Value(row.Name),
			Version: row.Version, Runtime: row.Runtime, Disabled: row.State == PoolDisabled, Stale: row.PolicyHash != promoted.PolicyHash,
			PublishedAt: timestamppb.New(row.PublishedAt),
		})
	}
	return all, err
}

// SetPoolState lists, disables or unpublishes an entry. Unpublishing is final.
func (s *Service) SetPoolState(ctx context.Context, t store.Tenant, entry, state string) error {
	_, err := s.Store.For(t).SetPoolEntryState(ctx, db.SetPoolEntryStateParams{Entry: entry, EntryState: state})
	if store.IsNotFound(err) {
		return fault.New(fault.NotFound, "this key's environment has no such entry in a pool")
	}
	return err
}

// Pooled is an entry of the pool as a [matches.Library] of one version, which is foreign and never changes.
type Pooled struct {
	Store  *store.Store
	Tenant store.Tenant
	Entry  string
}

// Versions lists the entry.
func (p Pooled) Versions(ctx context.Context) ([]matches.PolicyVersion, error) {
	row, err := p.Store.For(p.Tenant).GetPoolEntry(ctx, p.Entry)
	return []matches.PolicyVersion{{Turn: 1, PolicyHash: row.PolicyHash, Probe: matches.Passed, Foreign: true, Status: matches.PolicyStatus{Version: 1}}}, err
}

// Policy returns the entry's program.
func (p Pooled) Policy(ctx context.Context, version int) (matches.SavedPolicy, error) {
	row, err := p.Store.For(p.Tenant).GetPoolProgram(ctx, p.Entry)
	return matches.SavedPolicy{Version: version, PolicyHash: row.PolicyHash, Foreign: true, Program: policyrunner.Program{Runtime: row.Runtime, Code: row.Code}}, err
}

// Choose is never asked of a seat with no agent.
func (Pooled) Choose(context.Context, matches.SavedPolicy, matches.Verdict) (matches.PolicyVersion, error) {
	return matches.PolicyVersion{}, errors.New("a pool entry cannot be replaced")
}

// Propose is never asked either.
func (Pooled) Propose(context.Context, matches.SavedPolicy, matches.Verdict) (*matches.Approval, error) {
	return nil, errors.New("a pool entry cannot be replaced")
}

// Note keeps nothing: how an entry does in another player's match is not its publisher's to see.
func (Pooled) Note(context.Context, matches.PolicyStatus, matches.Verdict) error { return nil }
