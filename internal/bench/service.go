package bench

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/go-json-experiment/json"
	"github.com/riverqueue/river"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

// afterEveryID sorts after every series' id.
const afterEveryID = "t"

// ErrNotFound is also the answer for another tenant's series.
var ErrNotFound = fault.New(fault.NotFound, "this environment has no such series")

// Config is what the service is built on.
type Config struct {
	Store      *store.Store
	Tenants    *tenants.Service
	Commanders *commanders.Service
	Lobby      *lobby.Service
	Router     *cluster.Router
	Wakeups    *ephemeral.Backend
	// PublicURL is the service's address as runners reach it.
	PublicURL string
	Log       *slog.Logger
}

// Service is an api's side of benchmarks. It is safe for concurrent use.
type Service struct {
	Config
	jobs *store.Jobs
}

// New returns the service. Series with models, and those whose worker has died, go on only while Keep runs.
func New(cfg Config) (*Service, error) {
	jobs, err := cfg.Store.Jobs(river.Config{Logger: slog.New(slog.DiscardHandler), FetchCooldown: river.FetchCooldownMin})
	return &Service{Config: cfg, jobs: jobs}, err
}

// contest is one series, as whoever works on it needs it.
type contest struct {
	series.Frozen
	store  *store.Store
	tenant store.Tenant
	id     string
}

func load(ctx context.Context, st *store.Store, t store.Tenant, id string) (*contest, error) {
	c := &contest{store: st, tenant: t, id: id}
	frozen, err := c.rows().GetFrozenSeries(ctx, id)
	if err != nil {
		return nil, notFound(err)
	}
	return c, json.Unmarshal(frozen, &c.Frozen)
}

func (c *contest) rows() *db.Queries { return c.store.For(c.tenant) }

func (c *contest) topic() string { return "series/" + c.tenant.Studio + "/" + c.id }

func notFound(err error) error {
	if store.IsNotFound(err) {
		return ErrNotFound
	}
	return err
}

// Get returns a series' progress.
func (s *Service) Get(ctx context.Context, t store.Tenant, id string) (*pb.Series, error) {
	row, err := s.Store.For(t).GetSeries(ctx, id)
	if err != nil {
		return nil, notFound(err)
	}
	shown := describe(row)
	if row.State == series.Running {
		shown.WaitingFor, err = s.waitingFor(ctx, t, row)
	}
	return shown, err
}

func (s *Service) waitingFor(ctx context.Context, t store.Tenant, row db.GetSeriesRow) (string, error) {
	if _, err := simulation.Find(ctx, s.Store, s.Tenants, t, row.Game, row.Version); fault.Is(err, fault.ModeUnavailable) {
		return "simulator", nil
	}
	live, err := s.Store.For(t).HasPendingTrial(ctx, db.HasPendingTrialParams{Series: row.ID, Live: true})
	if err != nil || !live && row.Authored == row.Authorings {
		return "", err
	}
	open, err := s.Store.For(t).ListOpenTasks(ctx, row.ID)
	if len(open) > 0 {
		return "", err
	}
	return "runner", err
}

// List returns a game's series that are older than an id, or from the newest if it is empty.
func (s *Service) List(ctx context.Context, t store.Tenant, game, before string, limit int32) (all []*pb.Series, err error) {
	if _, err := s.Tenants.Game(ctx, t, game); err != nil {
		return nil, err
	}
	rows, err := s.Store.For(t).ListSeries(ctx, db.ListSeriesParams{Game: game, Before: cmp.Or(before, afterEveryID), PageSize: limit})
	for _, row := range rows {
		all = append(all, describe(db.GetSeriesRow(row)))
	}
	return all, err
}

func describe(row db.GetSeriesRow) *pb.Series {
	shown := &pb.Series{
		Id: row.ID, Name: row.Name, Game: row.Game, Version: row.Version, Track: row.Track, ComparisonHash: row.ComparisonHash, State: row.State,
		Trials: row.Trials, Played: row.Played, Failed: row.Failed, Authorings: row.Authorings, Authored: row.Authored,
		CreatedAt: timestamppb.New(row.CreatedAt),
	}
	if row.EndedAt != nil {
		shown.EndedAt = timestamppb.New(*row.EndedAt)
	}
	return shown
}

// Abort ends a series at once. Its trials and its models' tasks stop within seconds. One that has ended is left as it is.
func (s *Service) Abort(ctx context.Context, t store.Tenant, id string) error {
	if _, err := s.Store.For(t).GetSeries(ctx, id); err != nil {
		return notFound(err)
	}
	return s.Store.For(t).AbortSeries(ctx, id)
}
