package ephemeral

import (
	"bytes"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/redis/go-redis/v9"
)

const (
	// maxListBytes bounds one process's lists. Beyond it, those longest without a push are dropped.
	maxListBytes = 64 << 20
	// overhead is roughly what a list or an item costs beside its bytes.
	overhead   = 128
	listPrefix = "seatline:list:"
)

// Push appends to key's list, keeps its newest keep items, and lets it live for ttl from now. Both must be
// positive. While Redis is down, the item is kept in this process, and only this process returns it.
func (b *Backend) Push(ctx context.Context, key string, item []byte, keep int, ttl time.Duration) {
	if !b.shared.transact(ctx, func(p redis.Pipeliner) {
		p.RPush(ctx, listPrefix+key, item)
		p.LTrim(ctx, listPrefix+key, int64(-keep), -1)
		p.PExpire(ctx, listPrefix+key, ttl)
	}) {
		b.lists.push(key, item, keep, ttl)
	}
}

// Items returns key's list, oldest first.
func (b *Backend) Items(ctx context.Context, key string) [][]byte { return b.read(ctx, key, false) }

// Take is Items that also deletes the list, so that no item is taken twice.
func (b *Backend) Take(ctx context.Context, key string) [][]byte { return b.read(ctx, key, true) }

func (b *Backend) read(ctx context.Context, key string, remove bool) [][]byte {
	items := b.lists.read(key, remove)
	var stored *redis.StringSliceCmd
	if b.shared.transact(ctx, func(p redis.Pipeliner) {
		stored = p.LRange(ctx, listPrefix+key, 0, -1)
		if remove {
			p.Del(ctx, listPrefix+key)
		}
	}) {
		for _, item := range stored.Val() {
			items = append(items, []byte(item))
		}
	}
	return items
}

// lists holds what is not in Redis.
type lists struct {
	mu    sync.Mutex
	byKey *simplelru.LRU[string, list]
	bytes int
}

type list struct {
	items   [][]byte
	bytes   int
	expires time.Time
}

func newLists() *lists {
	l := &lists{}
	l.byKey, _ = simplelru.NewLRU(math.MaxInt, func(_ string, gone list) { l.bytes -= gone.bytes }) // fails only for a size below one
	return l
}

func (l *lists) push(key string, item []byte, keep int, ttl time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	items := append(l.live(key), bytes.Clone(item))
	next := list{items: slices.Delete(items, 0, max(len(items)-keep, 0)), bytes: overhead + len(key), expires: time.Now().Add(ttl)}
	for _, item := range next.items {
		next.bytes += overhead + len(item)
	}
	l.byKey.Remove(key)
	l.byKey.Add(key, next)
	l.bytes += next.bytes
	for {
		if _, oldest, ok := l.byKey.GetOldest(); !ok || l.bytes <= maxListBytes && time.Now().Before(oldest.expires) {
			return
		}
		l.byKey.RemoveOldest()
	}
}

func (l *lists) read(key string, remove bool) (items [][]byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, item := range l.live(key) {
		items = append(items, bytes.Clone(item))
	}
	if remove {
		l.byKey.Remove(key)
	}
	return items
}

func (l *lists) live(key string) [][]byte {
	if found, ok := l.byKey.Peek(key); ok && time.Now().Before(found.expires) {
		return found.items
	}
	return nil
}
