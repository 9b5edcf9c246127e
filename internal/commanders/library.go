package commanders

import (
	"context"

	"github.com/go-json-experiment/json"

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

// Versions lists the policies from the newest.
func (l Library) Versions(ctx context.Context) ([]matches.PolicyVersion, error) {
	rows, err := l.Store.For(l.Tenant).ListPolicies(ctx, db.ListPoliciesParams{Commander: l.Commander, Role: l.Role})
	versions := make([]matches.PolicyVersion, len(rows))
	for i, row := range rows {
		versions[i] = matches.PolicyVersion{PolicyHash: row.PolicyHash, Probe: matches.Verdict(row.Probe), Status: matches.PolicyStatus{Version: int(row.Version)}}
		if row.Status != nil && err == nil {
			err = json.Unmarshal(row.Status, &versions[i].Status)
		}
	}
	return versions, err
}

// Artifact returns one version's code.
func (l Library) Artifact(ctx context.Context, version int) (policyrunner.Program, error) {
	row, err := l.Store.For(l.Tenant).GetPolicyCode(ctx, db.GetPolicyCodeParams{Commander: l.Commander, Role: l.Role, PolicyVersion: int32(version)})
	return policyrunner.Program{Runtime: row.Runtime, Code: row.Code}, err
}

// Add stores the next version, and forgets the oldest beyond ten.
func (l Library) Add(ctx context.Context, a policyrunner.Program, policyHash string, probe matches.Verdict) (int, error) {
	var version int32
	err := l.Store.Tx(ctx, l.Tenant, func(q *db.Queries) (err error) {
		if _, err := lock(ctx, q, l.Commander); err != nil {
			return err
		}
		version, err = q.AddPolicy(ctx, db.AddPolicyParams{
			Commander: l.Commander, Role: l.Role, Runtime: a.Runtime, Code: a.Code, PolicyHash: policyHash, Probe: string(probe),
		})
		if err != nil {
			return err
		}
		return q.PrunePolicies(ctx, db.PrunePoliciesParams{Commander: l.Commander, Role: l.Role, UpTo: version - keptVersions})
	})
	return int(version), err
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

// Report is what policy_status says with no seat: the policy that last played, and what became of newer ones.
func (l Library) Report(ctx context.Context, policyHash string) (report matches.PolicyReport, err error) {
	versions, err := l.Versions(ctx)
	for i, v := range versions {
		switch {
		case v.PolicyHash != policyHash && (i == 0 || v.Probe == matches.Passed && report.Refused == nil):
			report.Refused = &matches.Refusal{Version: v.Status.Version, Code: matches.StalePolicy}
		case v.Probe == matches.Failed && i == 0:
			report.Refused = &matches.Refusal{Version: v.Status.Version, Code: matches.PolicyFailed, Error: v.Status.LastError}
		case v.Probe == matches.Pending && i == 0:
			report.Pending = v.Status.Version
		}
		if v.Probe == matches.Passed {
			if v.PolicyHash == policyHash {
				report.Policy = &v.Status
			}
			break
		}
	}
	return report, err
}
