package commanders

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/seatline/seatline/internal/revocations"
	"github.com/seatline/seatline/internal/store/secret"
)

const keptAgents = 50_000

// edge is what a replica remembers of agents between their calls.
type edge struct {
	activity activity
	follower revocations.Follower
	once     sync.Once
	playing  *lru.Cache[[sha256.Size]byte, remembered]
}

type remembered struct {
	agent Agent
	// expires is set for an access token.
	expires time.Time
}

func (e *edge) agents() *lru.Cache[[sha256.Size]byte, remembered] {
	e.once.Do(func() { e.playing, _ = lru.New[[sha256.Size]byte, remembered](keptAgents) }) // fails only for a size below one
	return e.playing
}

// FollowChanges keeps Recall true to every replica's changes, until ctx ends. Without it, nothing is recalled.
func (s *Service) FollowChanges(ctx context.Context) {
	s.edge.follower.Run(ctx, s.Store, s.Wakeups, s.Log)
}

// Remember keeps what Authenticate has just returned for a token, if its every seat is in a running match.
func (s *Service) Remember(ctx context.Context, token string, a *Agent) {
	if len(a.Seats) == 0 || slices.ContainsFunc(a.Seats, func(seat Seat) bool { return !seat.Started || seat.Ended }) {
		return
	}
	kept := remembered{agent: *a}
	if kind, t, digest, _ := secret.Parse(token); kind == secret.AccessToken {
		left, err := s.Store.For(t).AccessTokenLife(ctx, digest)
		if err != nil {
			return
		}
		kept.expires = a.readAt.Add(time.Duration(left * float64(time.Second)))
	}
	s.edge.agents().Add(sha256.Sum256([]byte(token)), kept)
}

// Recall is Authenticate without PostgreSQL, or nil. The agent reflects every call of Changed that has returned,
// but its match may have ended, and its seats' notices and ready marks may be old. Its slices are shared.
func (s *Service) Recall(token string) *Agent {
	kept, ok := s.edge.agents().Get(sha256.Sum256([]byte(token)))
	if a := &kept.agent; ok && (kept.expires.IsZero() || time.Now().Before(kept.expires)) && s.Unchanged(a) {
		return a
	}
	return nil
}

// Unchanged reports whether this replica is sure that Changed has not returned for the agent since it was read.
func (s *Service) Unchanged(a *Agent) bool {
	return s.edge.follower.Holds(Topic(a.Tenant, a.Commander), a.readAt)
}

// forgetEnded is how a replica comes to forget a match, whose end nobody publishes.
func (s *Service) forgetEnded(token string, fresh *Agent) {
	key := sha256.Sum256([]byte(token))
	if kept, ok := s.edge.agents().Peek(key); ok && !fresh.StillIn(&kept.agent) {
		s.edge.agents().Remove(key)
	}
}

// StillIn reports whether the agent has an open seat in the match that it was remembered in.
func (a *Agent) StillIn(remembered *Agent) bool {
	return slices.ContainsFunc(a.Seats, func(seat Seat) bool { return !seat.Ended && seat.Match == remembered.Seats[0].Match })
}
