package tenants

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/surface"
)

// Each cache is bounded in bytes, because manifests differ in size a thousandfold. A surface'v
// heap is estimated from the text that every surface has, and from its manifest'v JSON.
const (
	cacheBudget   = 128 << 20
	baseWeight    = 48 << 10
	weightPerByte = 6
	entryWeight   = 512

	loadTimeout = 10 * time.Second
)

type versionKey struct{ studio, game, version string }

// versionCache keeps one part of the most recently used versions. Versions never change, so none goes stale.
type versionCache[V any] struct {
	loads  singleflight.Group
	weight func(V) int

	mu     sync.Mutex
	recent *simplelru.LRU[versionKey, V]
	room   int
}

func newVersionCache[V any](budget int, weight func(V) int) *versionCache[V] {
	recent, _ := simplelru.NewLRU[versionKey, V](math.MaxInt, nil) // fails only on a size below 1
	return &versionCache[V]{weight: weight, recent: recent, room: budget}
}

// get calls load on a miss, once for all who are asking. Errors are not kept.
func (c *versionCache[V]) get(ctx context.Context, key versionKey, load func(context.Context) (V, error)) (V, error) {
	if v, ok := c.find(key); ok {
		return v, nil
	}
	loaded, err, _ := c.loads.Do(fmt.Sprintf("%q", key), func() (any, error) {
		if v, ok := c.find(key); ok {
			return v, nil
		}
		// Others may be waiting for this load, so it outlives a caller who hangs up.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		v, err := load(ctx)
		if err == nil {
			c.add(key, v)
		}
		return v, err
	})
	return loaded.(V), err
}

func (c *versionCache[V]) find(key versionKey) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recent.Get(key)
}

func (c *versionCache[V]) add(key versionKey, v V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent.Add(key, v)
	for c.room -= c.weight(v); c.room < 0; {
		_, oldest, _ := c.recent.RemoveOldest()
		c.room += c.weight(oldest)
	}
}

func surfaceWeight(s *surface.Surface) int { return baseWeight + weightPerByte*len(s.Manifest.JSON) }

func moduleWeight(p *policyrunner.Program) int {
	if p == nil {
		return entryWeight
	}
	return entryWeight + len(p.Code) + len(p.SourceMap)
}
