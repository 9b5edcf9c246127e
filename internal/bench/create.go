package bench

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
	"github.com/seatline/seatline/internal/surface"
)

// maxRunning bounds one tenant's series.
const maxRunning = 20

// Create checks and freezes a spec, and starts it. It returns the token of each entrant that has a model.
func (s *Service) Create(ctx context.Context, t store.Tenant, text []byte) (*pb.Series, map[string]string, error) {
	spec, err := series.Parse(text)
	if err != nil {
		return nil, nil, err
	}
	if spec.Game == "" {
		return nil, nil, fault.New(fault.Invalid, "game must be the id of one of your games")
	}
	game, err := s.Tenants.Resolve(ctx, t, spec.Game, spec.Version)
	if err != nil {
		return nil, nil, err
	}
	if err := fault.Join(series.Check(&spec, game.Manifest), results.CheckGuardrails(spec, game.Manifest)); err != nil {
		return nil, nil, err
	}
	c := &contest{store: s.Store, tenant: t, id: store.NewID("s")}
	programs, err := s.build(ctx, t, game, spec)
	if err == nil {
		c.Frozen, err = s.freeze(ctx, t, game, spec, programs)
	}
	if err != nil {
		return nil, nil, err
	}
	tokens, err := s.start(ctx, c, programs)
	if err != nil {
		return nil, nil, err
	}
	created, err := s.Get(ctx, t, c.id)
	return created, tokens, err
}

func (s *Service) freeze(ctx context.Context, t store.Tenant, game *surface.Surface, spec series.Spec, programs series.Programs) (f series.Frozen, err error) {
	m, played := game.Manifest, series.Game{ID: game.Manifest.ID, SurfaceHash: game.Hash}
	module, err := simulation.Find(ctx, s.Store, s.Tenants, t, m.ID, m.Version)
	if err != nil {
		return f, err
	}
	if module != nil {
		played.Module = series.Digest(*module)
	}
	for i, scenario := range spec.Scenarios {
		options, err := s.Tenants.LayerOptions(ctx, t, m, string(scenario.Options))
		if err != nil {
			return f, err
		}
		if spec.Scenarios[i].Options = nil; options != "" && options != "{}" {
			spec.Scenarios[i].Options = jsontext.Value(options)
		}
	}
	for _, e := range spec.Entrants {
		if e.Model != nil {
			if err := s.checkPromoted(ctx, t, m.ID, m.Version); err != nil {
				return f, err
			}
		}
	}
	return series.Freeze(spec, m, played, programs)
}

func (s *Service) checkPromoted(ctx context.Context, t store.Tenant, game, version string) error {
	promoted, err := s.Tenants.Resolve(ctx, t, game, "")
	if err == nil && promoted.Manifest.Version != version {
		err = fault.New(fault.Conflict, "a series with a model needs its version to be the promoted one, since that is what an agent is shown")
	}
	return err
}

// start writes all of a series, or nothing.
func (s *Service) start(ctx context.Context, c *contest, programs series.Programs) (tokens map[string]string, err error) {
	trials, err := c.trialRows()
	if err != nil {
		return nil, err
	}
	row := db.CreateSeriesParams{
		Series: c.id, Game: c.Terms.Game.ID, Version: c.GameVersion, Name: c.Name, Track: c.Terms.Track,
		ComparisonHash: c.ComparisonHash, Hosted: c.hosted(), Trials: int32(len(trials.Numbers)),
	}
	for _, e := range c.Entrants {
		row.Authorings += int32(c.AuthoringRuns(e))
	}
	if row.Frozen, err = json.Marshal(c.Frozen); err != nil {
		return nil, err
	}
	tokens = map[string]string{}
	err = c.store.Tx(ctx, c.tenant, func(q *db.Queries) error {
		running, err := q.CountRunningSeries(ctx)
		if err == nil && running >= maxRunning {
			err = fault.New(fault.QuotaExceeded, "%d series are running, which is the limit; wait for one, or abort it", maxRunning)
		}
		if err != nil {
			return err
		}
		if err := q.CreateSeries(ctx, row); err != nil {
			return err
		}
		for _, e := range c.Entrants {
			if model, _ := e.Model(); model.Model != "" {
				var digest []byte
				tokens[e.Name], digest = secret.New(secret.EntrantToken, c.tenant)
				if err := q.AddEntrant(ctx, db.AddEntrantParams{Series: c.id, Entrant: e.Name, Digest: digest}); err != nil {
					return err
				}
			}
		}
		for entrant, roles := range programs {
			if err := c.addPolicies(ctx, q, entrant, 0, roles); err != nil {
				return err
			}
		}
		if err := q.AddTrials(ctx, trials); err != nil {
			return err
		}
		return q.WatchSeries(ctx, c.id)
	})
	if err == nil && row.Authorings == 0 {
		_ = s.launch(ctx, c) // or the keeper does, a second later
	}
	return tokens, err
}

func (c *contest) hosted() bool { return c.Terms.Game.Module != "" }

func (c *contest) trialRows() (db.AddTrialsParams, error) {
	rows := db.AddTrialsParams{Series: c.id}
	trials, err := c.Schedule()
	live := map[string]bool{}
	for _, e := range c.Entrants {
		model, _ := e.Model()
		live[e.Name] = model.Plays == series.Live
	}
	for _, trial := range trials {
		var models []string
		for _, side := range trial.Sides {
			if live[side.Entrant] {
				models = append(models, side.Entrant)
			}
		}
		plan, err := json.Marshal(trial)
		if err != nil {
			return rows, err
		}
		rows.Numbers, rows.Plans, rows.Models = append(rows.Numbers, int32(trial.Number)), append(rows.Plans, plan), append(rows.Models, strings.Join(models, ","))
	}
	return rows, err
}
