package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/surface"
)

type buildRequest struct {
	Game, Version string
	Artifact      *policyrunner.Artifact
}

// built has the policy's own fault as a value, since the hop keeps only an error's text.
type built struct {
	Program policyrunner.Program
	Failure *policyrunner.Error
}

// buildPolicy runs on a batch worker, since an api runs no stranger's code.
var buildPolicy = cluster.Define("buildEntrant", func(ctx context.Context, w *cluster.Worker, at cluster.Address, req buildRequest) (b built, err error) {
	game, err := w.Tenants.Version(ctx, at.Tenant, req.Game, req.Version)
	if err != nil {
		return b, err
	}
	if b.Program, err = w.Engine.Build(ctx, game.Manifest, *req.Artifact); err == nil {
		var t matches.Trial
		t, err = matches.Workshop{Engine: w.Engine, Manifest: game.Manifest}.Check(matches.SavedPolicy{Program: b.Program})
		b.Failure = t.Error
	}
	if failure, ok := errors.AsType[*policyrunner.Error](err); ok {
		return built{Failure: failure}, nil
	}
	return b, err
})

// build makes the programs of a checked spec, and gives the problems of all of them.
func (s *Service) build(ctx context.Context, t store.Tenant, game *surface.Surface, spec series.Spec) (series.Programs, error) {
	if !s.Router.HasBatch() {
		return nil, fault.New(fault.Busy, "no worker can run a series just now; try again shortly")
	}
	programs := series.Programs{}
	var problems []error
	for i, e := range slices.Concat(spec.Entrants, spec.References) {
		field := fmt.Sprintf("entrants[%d]", i)
		if i >= len(spec.Entrants) {
			field = fmt.Sprintf("references[%d]", i-len(spec.Entrants))
		}
		b := builder{Service: s, tenant: t, game: game, entrant: e, roles: map[string]policyrunner.Program{}}
		problems, programs[e.Name] = append(problems, fault.Under(field, b.all(ctx))), b.roles
	}
	return programs, fault.Join(problems...)
}

// builder gives one entrant's roles their programs.
type builder struct {
	*Service
	tenant  store.Tenant
	game    *surface.Surface
	entrant series.Entrant
	roles   map[string]policyrunner.Program
}

func (b builder) all(ctx context.Context) error {
	var problems []error
	for _, role := range b.game.Manifest.Roles.Values {
		if artifact := b.entrant.Policies[role]; artifact != nil {
			problems = append(problems, b.artifact(ctx, "policies."+role, artifact, []string{role}))
		}
	}
	for i, entry := range b.entrant.Pool {
		problems = append(problems, b.pooled(ctx, fmt.Sprintf("pool[%d]", i), entry))
	}
	if b.entrant.Policy != nil {
		problems = append(problems, b.artifact(ctx, "policy", b.entrant.Policy, b.game.Manifest.Roles.Values))
	}
	return fault.Join(problems...)
}

func (b builder) artifact(ctx context.Context, field string, a *policyrunner.Artifact, roles []string) error {
	m := b.game.Manifest
	for _, starter := range m.Starters {
		if starter.Path == a.From && len(starter.Roles) > 0 {
			roles = slices.DeleteFunc(slices.Clone(roles), func(role string) bool { return !slices.Contains(starter.Roles, role) })
		}
	}
	result, err := buildPolicy.Call(ctx, b.Router, cluster.Address{Tenant: b.tenant}, buildRequest{m.ID, m.Version, a})
	if err != nil {
		return err
	}
	if result.Failure != nil {
		return fault.New(fault.Invalid, "%s was refused: %s", field, result.Failure)
	}
	return b.give(field, result.Program, roles)
}

func (b builder) pooled(ctx context.Context, field, id string) error {
	entry, err := b.Store.For(b.tenant).GetPoolEntry(ctx, id)
	switch {
	case err != nil && !store.IsNotFound(err):
		return err
	case entry.Game != b.game.Manifest.ID || entry.State != commanders.PoolListed:
		return fault.New(fault.Invalid, "%s is not listed in this game's pool", field)
	case entry.PolicyHash != b.game.PolicyHash:
		return fault.New(fault.Invalid, "%s is stale: it was written for another policyHash than this version's", field)
	}
	saved, err := commanders.Pooled{Store: b.Store, Tenant: b.tenant, Entry: id}.Policy(ctx, 1)
	if err != nil {
		return err
	}
	return b.give(field, saved.Program, []string{entry.Role})
}

// give hands a program those of the roles that are still free.
func (b builder) give(field string, p policyrunner.Program, roles []string) error {
	before := len(b.roles)
	for _, role := range roles {
		if _, taken := b.roles[role]; !taken && !b.entrant.Modelled(role) {
			b.roles[role] = p
		}
	}
	if len(b.roles) == before {
		return fault.New(fault.Invalid, "%s would play no role: those that it is for are taken, or it is a starter for others", field)
	}
	return nil
}

func (c *contest) addPolicies(ctx context.Context, q *db.Queries, entrant string, run int32, roles map[string]policyrunner.Program) error {
	for role, p := range roles {
		if err := q.AddSeriesPolicy(ctx, db.AddSeriesPolicyParams{
			Series: c.id, Entrant: entrant, RunNumber: run, Role: role, Runtime: p.Runtime, Code: p.Code, ProgramDigest: series.Digest(p),
		}); err != nil {
			return err
		}
	}
	return nil
}

// policies returns what a side's roles play. Their text is nobody's to read.
func (c *contest) policies(ctx context.Context, game *surface.Surface, side series.Side) (map[string]matches.SavedPolicy, error) {
	rows, err := c.rows().ListSidePolicies(ctx, db.ListSidePoliciesParams{Series: c.id, Entrant: side.Entrant, RunNumber: int32(side.Run)})
	roles := map[string]matches.SavedPolicy{}
	for _, row := range rows {
		roles[row.Role] = matches.SavedPolicy{
			Program: policyrunner.Program{Runtime: row.Runtime, Code: row.Code}, Source: []byte("{}"),
			PolicyHash: game.PolicyHash, SurfaceHash: game.Hash, Foreign: true,
		}
	}
	return roles, err
}
