package ephemeral

import (
	"context"
	"log/slog"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Backend is one process's rate limits, wake-ups, lists and marks.
type Backend struct {
	buckets  *buckets
	watchers *watchers
	lists    *lists
	marks    *lru.Cache[string, time.Time] // when each expires
	shared   *shared                       // nil without Redis
}

// Open returns a backend on Redis, or in memory alone if the URL is empty. A Redis that does not
// answer is not an error: the backend starts without it and keeps trying.
func Open(ctx context.Context, redisURL string, log *slog.Logger) (*Backend, error) {
	b := &Backend{buckets: newBuckets(), watchers: newWatchers(), lists: newLists()}
	b.marks, _ = lru.New[string, time.Time](maxMarks) // fails only for a size below one
	if redisURL == "" {
		return b, nil
	}
	var err error
	if b.shared, err = openShared(ctx, redisURL, b.watchers, log); err != nil {
		return nil, err
	}
	return b, nil
}

// Close ends the use of Redis.
func (b *Backend) Close() {
	if b.shared != nil {
		b.shared.close()
	}
}

// Ping reports whether Redis answers. It is nil without Redis.
func (b *Backend) Ping(ctx context.Context) error {
	if b.shared == nil {
		return nil
	}
	return b.shared.client.Ping(ctx).Err()
}

// Healthy is false while wake-ups from other processes may be going astray.
func (b *Backend) Healthy() bool { return b.shared == nil || b.shared.usable() }

// Allow takes one call from key's allowance, which holds burst calls and refills at perSecond.
// Both must be positive. A refusal costs nothing, and says when a call will next be allowed.
func (b *Backend) Allow(ctx context.Context, key string, perSecond float64, burst int) (ok bool, retryAfter time.Duration) {
	if b.shared != nil && b.shared.usable() {
		if ok, retryAfter, err := b.shared.allow(ctx, key, perSecond, burst); err == nil {
			if ok {
				// Counted here too, so that an outage does not hand out a fresh burst.
				b.buckets.take(key, perSecond, burst)
			}
			return ok, retryAfter
		}
	}
	return b.buckets.take(key, perSecond, burst)
}

// Wake signals the topic's watchers, in every process. It does so even if ctx has ended, because
// the change that it announces has already happened.
func (b *Backend) Wake(ctx context.Context, topic string) {
	b.watchers.wake(topic)
	if b.shared != nil {
		b.shared.publish(ctx, topic)
	}
}

// WakeHere is Wake for a wake-up that reaches every process by other means.
func (b *Backend) WakeHere(topic string) { b.watchers.wake(topic) }

// Watch returns a channel that receives after each later Wake of the topic, and whenever one may
// have been missed. Wake-ups that have not been received merge into one.
func (b *Backend) Watch(topic string) (c <-chan struct{}, stop func()) { return b.watchers.add(topic) }
