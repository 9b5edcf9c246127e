package ephemeral

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const sweepEvery = time.Minute

// buckets counts calls in this process.
type buckets struct {
	mu      sync.Mutex
	byKey   map[string]*rate.Limiter
	sweptAt time.Time
}

func newBuckets() *buckets { return &buckets{byKey: map[string]*rate.Limiter{}, sweptAt: time.Now()} }

func (b *buckets) take(key string, perSecond float64, burst int) (ok bool, retryAfter time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if now.Sub(b.sweptAt) > sweepEvery {
		// A full bucket is the same as none.
		maps.DeleteFunc(b.byKey, func(_ string, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(l.Burst()) })
		b.sweptAt = now
	}

	bucket := b.byKey[key]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(perSecond), burst)
		b.byKey[key] = bucket
	} else if bucket.Limit() != rate.Limit(perSecond) || bucket.Burst() != burst {
		bucket.SetLimitAt(now, rate.Limit(perSecond))
		bucket.SetBurstAt(now, burst)
	}
	if bucket.AllowN(now, 1) {
		return true, 0
	}
	return false, seconds((1 - bucket.TokensAt(now)) / perSecond)
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
