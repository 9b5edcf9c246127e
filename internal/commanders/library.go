package commanders

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const keptVersions = 10

// Library is one commander's policies for one role. It implements [matches.Library].
type Library struct {
	Store           *store.Store
	Tenant          store.Tenant
	Commander, Role string
}

func noSuchVersion(err error) error {
	if store.IsNotFound(err) {
		return fault.New(fault.Invalid, "the library has no such version; it keeps the last %d", keptVersions)
	}
	return err
}

func (l Library) list(ctx context.Context) ([]db.ListPoliciesRow, error) {
	return l.Store.For(l.Tenant).ListPolicies(ctx, db.ListPoliciesParams{Commander: l.Commander, Role: l.Role})
}

// Versions lists the policies from the one that was chosen last.
func (l Library) Versions(ctx context.Context) ([]matches.PolicyVersion, error) {
	rows, err := l.list(ctx)
	versions := make([]matches.PolicyVersion, len(rows))
	for i, row := range rows {
		versions[i] = matches.PolicyVersion{
			Turn: int(row.Turn), PolicyHash: row.PolicyHash, Probe: matches.Verdict(row.Probe), Foreign: row.Imported,
			Status: matches.PolicyStatus{Version: int(row.Version), Imported: row.Imported},
		}
		if row.Status != nil && err == nil {
			err = json.Unmarshal(row.Status, &versions[i].Status)
		}
	}
	return versions, err
}

// Current returns the version that would take a seat now. Failing that it returns the latest stale one, or else 0.
func (l Library) Current(ctx context.Context, policyHash string) (stale int, err error) {
	rows, err := l.list(ctx)
	for _, row := range rows {
		if row.Probe == string(matches.Failed) {
			continue
		}
		if row.PolicyHash == policyHash {
			return int(row.Version), nil
		}
		stale = cmp.Or(stale, int(row.Version))
	}
	return stale, err
}

// Policy returns one version without its source.
func (l Library) Policy(ctx context.Context, version int) (matches.SavedPolicy, error) {
	row, err := l.Store.For(l.Tenant).GetPolicyProgram(ctx, db.GetPolicyProgramParams{Commander: l.Commander, Role: l.Role, PolicyVersion: int32(version)})
	return matches.SavedPolicy{
		Version: version, PolicyHash: row.PolicyHash, Foreign: row.Imported,
		Program: policyrunner.Program{Runtime: row.Runtime, Code: row.Code, SourceMap: row.SourceMap},
	}, noSuchVersion(err)
}

// Choose puts a policy first. One with no version is stored as the next, and the library is cut back to ten.
// A request that waits for the owner is then out of date.
func (l Library) Choose(ctx context.Context, p matches.SavedPolicy, probe matches.Verdict) (matches.PolicyVersion, error) {
	var row db.ChoosePolicyRow
	err := l.Store.Tx(ctx, l.Tenant, func(q *db.Queries) (err error) {
		if _, err := lock(ctx, q, l.Commander); err != nil {
			return err
		}
		if row, err = l.choose(ctx, q, p, probe); err != nil {
			return err
		}
		return q.DropApproval(ctx, db.DropApprovalParams{Commander: l.Commander, Role: l.Role})
	})
	return matches.PolicyVersion{
		Turn: int(row.Turn), PolicyHash: p.PolicyHash, Probe: probe, Foreign: p.Foreign, Status: matches.PolicyStatus{Version: int(row.Version)},
	}, err
}

// choose needs the commander's lock.
func (l Library) choose(ctx context.Context, q *db.Queries, p matches.SavedPolicy, probe matches.Verdict) (db.ChoosePolicyRow, error) {
	if p.Version != 0 {
		row, err := q.ChoosePolicy(ctx, db.ChoosePolicyParams{Commander: l.Commander, Role: l.Role, PolicyVersion: int32(p.Version), Probe: string(probe)})
		return row, noSuchVersion(err)
	}
	added, err := q.AddPolicy(ctx, db.AddPolicyParams{
		Commander: l.Commander, Role: l.Role, Runtime: p.Program.Runtime, Code: p.Program.Code, SourceMap: p.Program.SourceMap,
		Source: p.Source, Detail: p.Detail, Imported: p.Foreign, PolicyHash: p.PolicyHash, SurfaceHash: p.SurfaceHash, Probe: string(probe),
	})
	if err == nil {
		err = q.PrunePolicies(ctx, db.PrunePoliciesParams{Commander: l.Commander, Role: l.Role, Keep: keptVersions})
	}
	return db.ChoosePolicyRow(added), err
}

// Note stores a version's status, and the verdict if it had none.
func (l Library) Note(ctx context.Context, status matches.PolicyStatus, probe matches.Verdict) error {
	return l.NoteIn(ctx, l.Store.For(l.Tenant), status, probe)
}

// NoteIn is Note within a transaction.
func (l Library) NoteIn(ctx context.Context, q *db.Queries, status matches.PolicyStatus, probe matches.Verdict) error {
	data, err := json.Marshal(status.Rounded())
	if err != nil {
		return err
	}
	return q.SetPolicyStatus(ctx, db.SetPolicyStatusParams{
		Commander: l.Commander, Role: l.Role, PolicyVersion: int32(status.Version), Status: data, Probe: string(probe),
	})
}
