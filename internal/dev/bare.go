package dev

import (
	"context"
	"errors"
	"os"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
	"github.com/seatline/seatline/sdk/go/game"
)

// Bare is a running service with a studio and no game.
type Bare struct {
	URL, Key string
	Client   *game.Client

	on stage
}

// HasSimulator reports whether a process is taking a version's jobs.
func (b Bare) HasSimulator(ctx context.Context, game, version string) (bool, error) {
	_, tenant, _, _ := secret.Parse(b.Key)
	return b.on.store.For(tenant).HasSimulator(ctx, db.HasSimulatorParams{Game: game, Version: version})
}

// Start runs a part, such as a simulator, until just before the service stops. If it returns sooner, the run has failed.
func (b Bare) Start(run func(context.Context) error) { b.on.parts.start(run) }

// RunBare serves until use returns, for `seatline bench`. With no cfg.Data it leaves nothing on the disk.
// The context of use ends if a part fails; the others still run, so it can save what it has.
func RunBare(ctx context.Context, cfg Config, use func(context.Context, Bare) error) (err error) {
	if cfg.Data == "" {
		if cfg.Data, err = os.MkdirTemp("", "seatline-bench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(cfg.Data)) }()
	}
	// A worker of both pools would keep a core free for live matches.
	return withStage(ctx, cfg, []cluster.Pools{{Batch: true}, {Live: true}}, func(ctx context.Context, on stage) error {
		return use(ctx, Bare{URL: on.origin.String(), Key: on.studio.StudioKey, Client: on.client, on: on})
	})
}
