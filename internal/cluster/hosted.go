package cluster

import (
	"context"
	"errors"
	"iter"

	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/sdk/go/game"
)

var errCannotHost = errors.New("the service could not run the module; its log has the cause")

// hostedGame is the game's side of a hosted match, which runs beside it on its holder.
type hostedGame struct {
	hosted.Config
	rows lobby.Holding
	// unread says that the database, and not the module, stopped a rebuild.
	unread bool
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

// play ends the match if its game cannot go on. If its past cannot be read it only lets go, and the match is taken up again.
func (g *hostedGame) play(ctx context.Context, h *held) {
	defer matches.Contain(g.Log, func() { h.Interrupt(errCannotHost) })
	g.Link = h.Match
	if g.Past.Seq > 0 {
		g.Past.Entries = g.entries(ctx, 0)
	}
	if g.Past.Seq > 0 && g.Match.GetPersistent() != nil {
		firsts := map[int64]int64{}
		g.Past.Checkpoints = g.checkpoints(ctx, h, firsts)
		g.Past.EntriesFrom = func(tick int64) iter.Seq2[[]byte, error] { return g.entries(ctx, firsts[tick]) }
	}
	err := hosted.Play(ctx, g.Config)
	if _, own := errors.AsType[*policyrunner.Error](err); own && !g.unread {
		h.Interrupt(err)
	} else if err != nil {
		g.Log.Error("a hosted game stopped", "error", err)
		if g.unread || ctx.Err() != nil {
			h.release()
		} else {
			h.Interrupt(errCannotHost)
		}
	}
}

func (g *hostedGame) entries(ctx context.Context, first int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for entry, err := range g.rows.Entries(ctx, first) {
			if g.unread = err != nil; !yield(entry, err) {
				return
			}
		}
	}
}

// checkpoints yields the kept ones, newest first, and notes by tick where the record goes on from each.
func (g *hostedGame) checkpoints(ctx context.Context, h *held, firsts map[int64]int64) iter.Seq2[game.Checkpoint, error] {
	return func(yield func(game.Checkpoint, error) bool) {
		rows := g.rows.Store.For(g.rows.Tenant)
		kept, err := rows.ListCheckpoints(ctx, g.rows.Match)
		if g.unread = err != nil; g.unread {
			yield(game.Checkpoint{}, err)
			return
		}
		for _, c := range kept {
			row, err := rows.GetCheckpoint(ctx, db.GetCheckpointParams{Match: g.rows.Match, Tick: c.Tick})
			g.unread, firsts[c.Tick] = err != nil, row.First
			if !yield(game.Checkpoint{Tick: c.Tick, Data: row.Data, SHA256: row.Sha256}, err) {
				return
			}
			h.PassOver(c.Tick) // The SDK asks for another only if this one is damaged, and logs how.
		}
	}
}
