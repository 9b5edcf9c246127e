package ephemeral

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// maxMarks bounds one process's marks. Beyond it, the oldest are dropped.
	maxMarks   = 200_000
	markPrefix = "seatline:mark:"
)

// Mark sets key for ttl from now, which must be positive. While Redis is down, only this process sees it.
func (b *Backend) Mark(ctx context.Context, key string, ttl time.Duration) {
	b.marks.Add(key, time.Now().Add(ttl))
	b.shared.transact(ctx, func(p redis.Pipeliner) { p.Set(ctx, markPrefix+key, "", ttl) })
}

// Marked reports, for each key, whether it is set.
func (b *Backend) Marked(ctx context.Context, keys ...string) []bool {
	stored := make([]*redis.IntCmd, len(keys))
	answered := b.shared.transact(ctx, func(p redis.Pipeliner) {
		for i, key := range keys {
			stored[i] = p.Exists(ctx, markPrefix+key)
		}
	})
	marked := make([]bool, len(keys))
	for i, key := range keys {
		expires, _ := b.marks.Peek(key)
		marked[i] = time.Now().Before(expires) || answered && stored[i].Val() > 0
	}
	return marked
}
