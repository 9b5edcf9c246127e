package ephemeral

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// hourly is a rate at which nothing refills during a test.
const hourly = 1.0 / 3600

func open(t *testing.T, url string) *Backend {
	t.Helper()
	b, err := Open(t.Context(), url, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(b.Close)
	return b
}

func watch(t *testing.T, b *Backend, topic string) <-chan struct{} {
	c, stop := b.Watch(topic)
	t.Cleanup(stop)
	return c
}

func await(t *testing.T, c <-chan struct{}) {
	t.Helper()
	select {
	case <-c:
	case <-time.After(time.Minute):
		require.FailNow(t, "no wake-up came")
	}
}

// allowed makes some calls against a burst of five, and counts those that pass.
func allowed(ctx context.Context, b *Backend, key string, calls int) (n int) {
	for range calls {
		if ok, _ := b.Allow(ctx, key, hourly, 5); ok {
			n++
		}
	}
	return n
}

// contract is what every backend does. A pair is two users of one deployment.
func contract(t *testing.T, pair func(*testing.T) (a, b *Backend)) {
	t.Run("it is healthy", func(t *testing.T) {
		a, _ := pair(t)
		assert.True(t, a.Healthy())
		assert.NoError(t, a.Ping(t.Context()))
	})

	t.Run("each key has one allowance", func(t *testing.T) {
		a, b := pair(t)
		assert.Equal(t, 3, allowed(t.Context(), a, "k", 3))
		assert.Equal(t, 2, allowed(t.Context(), b, "k", 10))
		assert.Equal(t, 5, allowed(t.Context(), b, "other", 10))
	})

	t.Run("a refusal costs nothing and says when to return", func(t *testing.T) {
		a, _ := pair(t)
		allowed(t.Context(), a, "k", 20)
		ok, retryAfter := a.Allow(t.Context(), "k", hourly, 5)
		assert.False(t, ok)
		assert.InDelta(t, 3600, retryAfter.Seconds(), 600)
	})

	t.Run("parallel calls share the burst", func(t *testing.T) {
		a, b := pair(t)
		var total atomic.Int64
		var all sync.WaitGroup
		for _, backend := range []*Backend{a, b, a, b} {
			all.Go(func() { total.Add(int64(allowed(t.Context(), backend, "k", 5))) })
		}
		all.Wait()
		assert.EqualValues(t, 5, total.Load())
	})

	t.Run("a caller who has hung up is still counted, and still wakes", func(t *testing.T) {
		a, b := pair(t)
		gone, cancel := context.WithCancel(t.Context())
		cancel()
		assert.Equal(t, 5, allowed(gone, a, "k", 6)+allowed(gone, b, "k", 6))
		c := watch(t, b, "topic")
		a.Wake(gone, "topic")
		await(t, c)
	})

	t.Run("a wake-up reaches its own topic's watchers, once", func(t *testing.T) {
		a, b := pair(t)
		near, far, other := watch(t, a, "a topic"), watch(t, b, "a topic"), watch(t, b, "a")
		stopped, stop := b.Watch("a topic")
		stop()
		a.Wake(t.Context(), "a topic")
		await(t, near)
		await(t, far)

		// Messages keep their order, so any echo has arrived by the time that this one does.
		last := watch(t, a, "last")
		b.Wake(t.Context(), "last")
		await(t, last)
		assert.Zero(t, len(near)+len(far)+len(other)+len(stopped))
	})

	t.Run("a list keeps its newest items until they are taken", func(t *testing.T) {
		a, b := pair(t)
		for _, item := range []string{"1", "2", "\x00\xff", "4"} {
			a.Push(t.Context(), "k", []byte(item), 3, time.Hour)
		}
		want := [][]byte{[]byte("2"), []byte("\x00\xff"), []byte("4")}
		assert.Empty(t, b.Take(t.Context(), "other"))
		assert.Equal(t, want, b.Items(t.Context(), "k"))
		assert.Equal(t, want, b.Take(t.Context(), "k"))
		assert.Empty(t, a.Items(t.Context(), "k"))
	})

	t.Run("each item is taken once", func(t *testing.T) {
		a, b := pair(t)
		var taken atomic.Int64
		var all sync.WaitGroup
		for _, backend := range []*Backend{a, b, a, b} {
			all.Go(func() {
				for range 25 {
					backend.Push(t.Context(), "k", []byte("item"), 100, time.Hour)
					taken.Add(int64(len(backend.Take(t.Context(), "k"))))
				}
			})
		}
		all.Wait()
		assert.EqualValues(t, 100, taken.Load())
	})

	t.Run("lists and marks keep apart, and expire", func(t *testing.T) {
		a, b := pair(t)
		a.Mark(t.Context(), "long", time.Hour)
		a.Push(t.Context(), "long", []byte("item"), 1, time.Hour)
		a.Mark(t.Context(), "short", time.Millisecond)
		a.Push(t.Context(), "short", []byte("item"), 1, time.Millisecond)
		require.Eventually(t, func() bool {
			return !b.Marked(t.Context(), "short")[0] && len(b.Items(t.Context(), "short")) == 0
		}, time.Minute, time.Millisecond)
		assert.Equal(t, []bool{false, true}, b.Marked(t.Context(), "never", "long"))
		assert.Len(t, b.Items(t.Context(), "long"), 1)
		assert.Empty(t, b.Marked(t.Context()))
	})

	t.Run("ten thousand watchers come and go", func(t *testing.T) {
		a, b := pair(t)
		var channels []<-chan struct{}
		var stops []func()
		for i := range 10_000 {
			c, stop := b.Watch(strconv.Itoa(i % 10))
			channels, stops = append(channels, c), append(stops, stop)
		}
		for i := range 30 {
			a.Wake(t.Context(), strconv.Itoa(i%10))
		}
		for i, c := range channels {
			await(t, c)
			stops[i]()
		}
		assert.Empty(t, b.watchers.byTopic)
	})
}
