package cluster

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store/db"
)

var errCannotHost = errors.New("the service could not run the module; its log has the cause")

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

// play ends the match if its game cannot go on. If the record cannot be read it only lets go, and the match is taken up again.
func (g *hostedGame) play(ctx context.Context, h *held) {
	defer matches.Contain(g.Log, func() { h.Interrupt(errCannotHost) })
	var unread atomic.Bool
	g.Link = h.Match
	if g.Past.Seq > 0 {
		g.Past.Entries = func(yield func([]byte, error) bool) {
			for entry, err := range g.rows.Entries(ctx, 0) {
				if unread.Store(err != nil); !yield(entry, err) {
					return
				}
			}
		}
	}
	err := hosted.Play(ctx, g.Config)
	if _, own := errors.AsType[*policyrunner.Error](err); own {
		h.Interrupt(err)
	} else if err != nil {
		g.Log.Error("a hosted game stopped", "error", err)
		if unread.Load() || ctx.Err() != nil {
			h.release()
		} else {
			h.Interrupt(errCannotHost)
		}
	}
}
