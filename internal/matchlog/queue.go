package matchlog

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	pollEvery = time.Second
	// An api signs for this many tenants at once, each for one turn, so no tenant's backlog or long replay holds up another.
	signers = 4
	turn    = 2 * time.Second
	// A match that an api took and died with is due again after this long.
	claimFor     = 30 * time.Second
	longestRetry = 5 * time.Minute
	// Status counts no further.
	maxWaiting = 1000
)

// Run signs the matches that end, until ctx does. While none is queued, it makes one small query a second.
func (s *Service) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	busy, done := map[store.Tenant]bool{}, make(chan store.Tenant, signers)
	for {
		select {
		case <-ctx.Done():
			return
		case t := <-done:
			delete(busy, t)
		case <-poll.C:
		}
		// The health check reports a database that is away.
		due, _ := s.Store.Global().ListTenantsToLog(ctx)
		if len(due) > 0 && !s.canSign() {
			s.Log.Warn("ended matches wait to enter the match log, and this api cannot sign them: start it with --master-key")
			return
		}
		for _, row := range due {
			if t := (store.Tenant{Studio: row.StudioID, Env: row.Env}); len(busy) < signers && !busy[t] {
				busy[t] = true
				running.Go(func() {
					s.takeTurn(ctx, t)
					done <- t
				})
			}
		}
	}
}

// takeTurn signs a tenant's matches that are due, the oldest first.
func (s *Service) takeTurn(ctx context.Context, t store.Tenant) {
	log := s.Log.With("studio", t.Studio, "env", t.Env)
	defer matches.Contain(log, func() {})
	for began, first := time.Now(), true; time.Since(began) < turn; first = false {
		claimed, err := s.Store.For(t).ClaimForLog(ctx, claimFor.Seconds())
		if err != nil {
			if first { // the next look would find the same, so it must not come at once
				pause(ctx, pollEvery)
			}
			return
		}
		if err = s.sign(ctx, t, claimed.Match); err == nil {
			continue
		}
		retry := db.PostponeLogParams{Match: claimed.Match}
		if ctx.Err() == nil { // otherwise another api may take it now
			log.Error("cannot add a match to the match log; it will be tried again", "match", claimed.Match, "error", err)
			retry.Seconds, retry.Failure = min(time.Second<<min(claimed.Attempts, 16), longestRetry).Seconds(), fault.From(err).Message
		}
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), pollEvery)
		_ = s.Store.For(t).PostponeLog(grace, retry) // or the claim runs out
		cancel()
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// sign moves a match from the queue to its log. If another api has, it does nothing.
func (s *Service) sign(ctx context.Context, t store.Tenant, match string) error {
	game, drafts, err := s.draft(ctx, t, match)
	if err != nil {
		return err
	}
	_, err = s.append(ctx, t, func(q *db.Queries) (string, []Draft, error) {
		if queued, err := q.Dequeue(ctx, match); err != nil || queued == 0 {
			return "", nil, err
		}
		return game, drafts, q.DropTenures(ctx, match)
	})
	return err
}

// Backlog is the matches of a game that have ended and are not in its log yet.
type Backlog struct {
	// Waiting counts up to 1,000.
	Waiting int
	// Blocked says why some cannot be signed, if so.
	Blocked string
}

// Backlog says what a log still lacks.
func (s *Service) Backlog(ctx context.Context, t store.Tenant, game string) (Backlog, error) {
	failures, err := s.Store.For(t).ListQueuedForLog(ctx, db.ListQueuedForLogParams{Game: game, PageSize: maxWaiting})
	b := Backlog{Waiting: len(failures), Blocked: cmp.Or(failures...)}
	if !s.canSign() {
		b.Blocked = errNoMasterKey.Message
	}
	return b, err
}
