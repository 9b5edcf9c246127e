package tenants

import (
	"fmt"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/seatline/seatline/internal/surface"
)

// The cache is bounded in bytes, because manifests differ in size a thousandfold. A surface's
// heap is estimated from the text that every surface has, and from its manifest's JSON.
const (
	cacheBudget   = 128 << 20
	baseWeight    = 48 << 10
	weightPerByte = 6
)

type versionKey struct{ studio, game, version string }

// surfaceCache keeps the most recently used surfaces. Versions never change, so none goes stale.
type surfaceCache struct {
	loads singleflight.Group

	mu     sync.Mutex
	recent *simplelru.LRU[versionKey, *surface.Surface]
	room   int
}

func newSurfaceCache(budget int) *surfaceCache {
	recent, _ := simplelru.NewLRU[versionKey, *surface.Surface](math.MaxInt, nil) // fails only on a size below 1
	return &surfaceCache{recent: recent, room: budget}
}

// get calls load on a miss, once for all who are asking. Errors are not kept.
func (c *surfaceCache) get(key versionKey, load func() (*surface.Surface, error)) (*surface.Surface, error) {
	if s, ok := c.find(key); ok {
		return s, nil
	}
	loaded, err, _ := c.loads.Do(fmt.Sprintf("%q", key), func() (any, error) {
		if s, ok := c.find(key); ok {
			return s, nil
		}
		s, err := load()
		if err == nil {
			c.add(key, s)
		}
		return s, err
	})
	return loaded.(*surface.Surface), err
}

func (c *surfaceCache) find(key versionKey) (*surface.Surface, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recent.Get(key)
}

func (c *surfaceCache) add(key versionKey, s *surface.Surface) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent.Add(key, s)
	for c.room -= weight(s); c.room < 0; {
		_, oldest, _ := c.recent.RemoveOldest()
		c.room += weight(oldest)
	}
}

func weight(s *surface.Surface) int { return baseWeight + weightPerByte*len(s.Manifest.JSON) }
