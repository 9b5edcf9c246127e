package commanders

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/tenants"
)

const announceTimeout = 2 * time.Second

// Holders reaches the workers that hold matches.
type Holders interface {
	// Sync returns once the match has read this revision of its roster.
	Sync(ctx context.Context, t store.Tenant, match string, revision int64) error
}

// Service is safe for concurrent use.
type Service struct {
	Store   *store.Store
	Tenants *tenants.Service
	Wakeups *ephemeral.Backend
	Holders Holders
	Log     *slog.Logger
	edge    edge
}

// Topic names the wake-ups that concern one commander: seating, and changes to its credentials, roles or scopes.
func Topic(t store.Tenant, commander string) string {
	return "commander/" + t.Studio + "/" + t.Env + "/" + commander
}

var errNotFound = fault.New(fault.NotFound, "there is no such commander")

// locked is a commander that a transaction has locked, with its open match if it has one.
type locked struct {
	db.Commander
	match *db.ReviseCommanderMatchRow
}

func lock(ctx context.Context, q *db.Queries, id string) (l locked, err error) {
	if l.Commander, err = q.LockCommander(ctx, id); store.IsNotFound(err) {
		return l, errNotFound
	} else if err != nil {
		return l, err
	}
	match, err := q.ReviseCommanderMatch(ctx, id)
	if store.IsNotFound(err) {
		return l, nil
	}
	l.match = &match
	return l, err
}

// change runs fn on a locked commander, then tells its open waits and its match.
func (s *Service) change(ctx context.Context, t store.Tenant, id string, fn func(*db.Queries, locked) error) error {
	var l locked
	err := s.Store.Tx(ctx, t, func(q *db.Queries) (err error) {
		if l, err = lock(ctx, q, id); err != nil {
			return err
		}
		return fn(q, l)
	})
	if err != nil {
		return err
	}
	if l.match != nil {
		s.Announce(ctx, t, l.match.ID, l.match.Revision)
	}
	return s.Changed(ctx, t, id)
}

// Announce tells a match of a stored change. A failure only delays it: the holder also sees
// the revision in every agent's call and every save, and a match that sleeps is left for the next sweep to wake.
func (s *Service) Announce(ctx context.Context, t store.Tenant, match string, revision int64) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), announceTimeout)
	defer cancel()
	due := s.Store.For(t).WakeLease(ctx, match)
	if err := s.Holders.Sync(ctx, t, match, revision); err != nil && !fault.Is(err, fault.NotInMatch) {
		s.Log.Warn("a match has not confirmed a change", "studio", t.Studio, "match", match, "error", errors.Join(err, due))
	}
}
