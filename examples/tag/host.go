package tag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/examples/tag/watch"
	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

const (
	abortTimeout = 3 * time.Second
	// A job mostly waits for the policy's answer, so there can be more of them than cores.
	simulatorCapacity = 8
)

// HostConfig says whom a [Host] seats, and in what kind of match.
type HostConfig struct {
	// Owner and Commander are the ids of the player and of their commander, who plays red.
	Owner, Commander string
	// Opponent is the bot that plays blue, unless a human does: "easy", "medium" (the default) or "hard".
	Opponent string
	// Clock is "realtime" (the default) or "lockstep".
	Clock string
	// Ticks is the length of a match: 1200, or a minute, by default.
	Ticks int
	// Log is slog.Default() by default.
	Log *slog.Logger
}

// Host keeps one commander in a match of Tag against a bot or a human, and is the simulator that every commander practises on.
type Host struct {
	client    *game.Client
	cfg       HostConfig
	page      *watch.Page
	desk      *desk
	ready     chan struct{}
	markReady func()
}

// NewHost returns a host that does nothing until it is run.
func NewHost(client *game.Client, cfg HostConfig) *Host {
	cfg.Opponent = cmp.Or(cfg.Opponent, string(OpponentMedium))
	cfg.Ticks = cmp.Or(cfg.Ticks, defaultTicks)
	cfg.Log = cmp.Or(cfg.Log, slog.Default())
	h := &Host{client: client, cfg: cfg, desk: &desk{client: client, cfg: cfg, mode: watch.Watch}, ready: make(chan struct{})}
	h.page = watch.New(h.desk)
	h.markReady = sync.OnceFunc(func() { close(h.ready) })
	return h
}

// Handler serves the page at "/". Mount it with http.StripPrefix, under a path that ends in a slash.
func (h *Host) Handler() http.Handler { return h.page }

// Ready is closed once practice works, and the first match is waiting for the commander.
func (h *Host) Ready() <-chan struct{} { return h.ready }

// Run frees the commander from any open match, and plays match after match until ctx ends. It then
// aborts its own and returns nil. It returns an error if the first match cannot be made or the key
// is refused, and outlasts any other failure.
func (h *Host) Run(ctx context.Context) error {
	defer h.page.Close()
	tasks, running := errgroup.WithContext(ctx)
	tasks.Go(func() error {
		return h.client.Simulate(running, game.SimulatorConfig{Game: GameID, Version: Version, Capacity: simulatorCapacity}, Definition)
	})
	tasks.Go(func() error { return h.host(running) })
	if err := tasks.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func (h *Host) host(ctx context.Context) error {
	if err := h.evict(ctx); err != nil {
		return err
	}
	// Simulate's first call may still be on its way. This one takes no job, and counts as a simulator until then.
	if _, err := h.client.Simulators.TakeJobs(ctx, &seatlinev1.TakeJobsRequest{Game: GameID, Version: Version}); err != nil {
		return fmt.Errorf("offer practice: %w", err)
	}
	var last string // the id of this host's latest match
	for ctx.Err() == nil {
		match, err := h.desk.open(ctx, h.page)
		if err != nil && last == "" {
			return err
		}
		var result *seatlinev1.MatchResult
		if err == nil {
			last = match.ID()
			h.markReady()
			result, err = h.play(ctx, match)
		}
		if replaced := h.desk.close(); replaced || result.GetDisposition() == "final" || ctx.Err() != nil {
			continue
		}
		if errors.Is(err, game.ErrKey) {
			return err
		} else if err != nil {
			h.cfg.Log.Warn("a match of Tag failed; trying another", "error", err)
		}
		h.page.Clear()
		if err := h.awaitCommander(ctx, last); err != nil {
			return err
		}
	}
	return nil
}

func (h *Host) play(ctx context.Context, match *game.Match) (*seatlinev1.MatchResult, error) {
	result, err := match.Run(ctx)
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abortTimeout)
		defer cancel()
		if err := match.Abort(ctx); err != nil {
			h.cfg.Log.Warn("left a match of Tag open; it is aborted before the next one", "error", err)
		}
		return nil, err
	}
	w := match.Adapter().(*watched)
	red, blue := w.red, w.blue
	if w.tick == 0 {
		return result, nil // A match that never began is no news.
	}
	h.page.Record(watch.Result{
		Disposition: result.GetDisposition(),
		Names:       [2]string{red.name(), blue.name()}, Scores: [2]int{red.report.Score, blue.report.Score},
	})
	h.cfg.Log.Info("a match of Tag ended", "match", match.ID(), "disposition", result.GetDisposition(),
		"red", red.report.Score, "blue", blue.report.Score)
	return result, nil
}
