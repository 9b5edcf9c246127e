package cluster

import (
	"context"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const loadTimeout = 5 * time.Second

// held is a match that runs on this worker.
type held struct {
	*matches.Match
	// release makes it save and stop.
	release context.CancelFunc
}

func (w *Worker) holding(at Address) *matches.Match {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if h := w.held[at]; h != nil {
		return h.Match
	}
	return w.jobs[at]
}

// hold returns a match that runs here, and claims it first if it may.
func (w *Worker) hold(ctx context.Context, at Address) (*matches.Match, error) {
	return w.holdFor(ctx, at, false)
}

// holdFor is hold for a caller, or for the sweep, which wakes no match before its time.
func (w *Worker) holdFor(ctx context.Context, at Address, sweeping bool) (*matches.Match, error) {
	if m := w.holding(at); m != nil {
		return m, nil
	}
	if jobWorker(at.Match) != "" {
		return nil, lobby.ErrNotFound
	}
	m, err, _ := w.loads.Do(at.Tenant.Studio+"/"+at.Tenant.Env+"/"+at.Match, func() (any, error) {
		if m := w.holding(at); m != nil {
			return m, nil
		}
		// Others may be waiting for this load, so it outlives the caller that began it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		return w.claim(ctx, at, sweeping)
	})
	if err != nil {
		return nil, err
	}
	return m.(*matches.Match), nil
}

func (w *Worker) claim(ctx context.Context, at Address, sweeping bool) (*matches.Match, error) {
	// Counting the claim keeps a drain from freeing the leases before this one is taken.
	w.mu.Lock()
	if w.draining {
		w.mu.Unlock()
		return nil, errMoved
	}
	w.running.Add(1)
	w.mu.Unlock()
	defer w.running.Done()

	epoch, err := w.Store.For(at.Tenant).ClaimLease(ctx, db.ClaimLeaseParams{Match: at.Match, Worker: w.id, Lease: lease.Seconds(), Sweeping: sweeping})
	if store.IsNotFound(err) {
		return nil, errMoved
	} else if err != nil {
		return nil, err
	}
	cfg, game, err := w.load(ctx, at, epoch)
	if err != nil {
		return nil, err
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.draining {
		return nil, errMoved
	}
	life, release := context.WithCancel(context.Background())
	h := &held{matches.New(cfg), release}
	w.held[at] = h
	cfg.Log.Info("match taken up")
	w.running.Go(func() {
		defer func() {
			release()
			w.mu.Lock()
			defer w.mu.Unlock()
			delete(w.held, at)
		}()
		defer matches.Contain(cfg.Log, release)
		h.Run(life)
	})
	if game != nil {
		w.running.Go(func() { game.play(life, h) })
	}
	return h.Match, nil
}

// load reads a match after its claim, when no older holder can write to it any more. The game is nil unless it is hosted.
func (w *Worker) load(ctx context.Context, at Address, epoch int64) (cfg matches.Config, game *hostedGame, err error) {
	row, err := w.Store.For(at.Tenant).GetMatch(ctx, at.Match)
	if err != nil {
		return cfg, nil, err
	}
	version, err := w.Tenants.Version(ctx, at.Tenant, row.Game, row.Version)
	if err != nil {
		return cfg, nil, err
	}
	cfg = matches.Config{
		Manifest: version.Manifest, PolicyHash: version.PolicyHash, SurfaceHash: version.Hash, Hosted: row.Hosted, ID: row.ID, Seed: row.Seed,
		Lockstep: row.Clock == lobby.Lockstep, AbandonAfter: time.Duration(row.AbandonAfter) * time.Second,
		Epoch:  epoch,
		Store:  lobby.Holding{Store: w.Store, Tenant: at.Tenant, Match: at.Match, Epoch: epoch},
		Engine: w.Engine, Reachable: w.reach.since,
		SleepAfter: w.SleepAfter, CallGame: func() { w.callGame(at) },
		Log: w.Log.With("studio", at.Tenant.Studio, "env", at.Tenant.Env, "match", at.Match, "epoch", epoch),
	}
	var match *pb.Match
	if match, cfg.Snapshot, err = lobby.Describe(cfg.Manifest, row); err != nil {
		return cfg, nil, err
	}
	cfg.Alliances, cfg.Persistent = match.GetAlliances(), match.GetPersistent()
	if match.GetMaxTicks() > 0 {
		cfg.Job = &matches.Job{MaxTicks: match.GetMaxTicks(), Stored: true}
	}
	if cfg.Roster, err = cfg.Store.Roster(ctx); err == nil && row.Hosted {
		game, err = w.loadHosted(ctx, at, row, cfg)
	}
	return cfg, game, err
}
