package cluster

import (
	"context"
	"errors"

	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store/db"
)

// hostedGame is the game's side of a hosted match, which runs beside it on its holder.
type hostedGame struct {
	hosted.Config
	rows lobby.Holding
}

func (w *Worker) loadHosted(ctx context.Context, at Address, row db.Match, cfg matches.Config) (*hostedGame, error) {
	module, err := w.Tenants.Module(ctx, at.Tenant, row.Game, row.Version)
	if err != nil {
		return nil, err
	}
	match, _, err := lobby.Describe(cfg.Manifest, row)
	for _, occupant := range cfg.Roster.Seats {
		match.Seats = append(match.Seats, occupant.Unheld())
	}
	return &hostedGame{
		Config: hosted.Config{
			Engine: w.Engine, Manifest: cfg.Manifest, Module: *module, Match: match, Log: cfg.Log,
			Past: hosted.Past{Seq: cfg.Snapshot.Seq, Tick: cfg.Snapshot.FrameTick},
		},
		rows: lobby.Holding{Store: w.Store, Tenant: at.Tenant, Match: at.Match},
	}, err
}

// play ends the match if its module fails. After a failure of ours it only lets go, and the match is taken up again.
func (g *hostedGame) play(ctx context.Context, h *held) {
	g.Link = h.Match
	if g.Past.Seq > 0 {
		g.Past.Entries = g.rows.Entries(ctx)
	}
	err := hosted.Play(ctx, g.Config)
	if _, ok := errors.AsType[*policyrunner.Error](err); ok {
		h.Interrupt(err)
	} else if err != nil {
		g.Log.Error("a hosted game stopped", "error", err)
		h.release()
	}
}
