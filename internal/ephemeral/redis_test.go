//go:build full && unix

package ephemeral

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ephemeral/redistest"
)

func TestRedis(t *testing.T) {
	contract(t, func(t *testing.T) (a, b *Backend) {
		url := redistest.Start(t)
		return open(t, url), open(t, url)
	})
}

func TestAnOutage(t *testing.T) {
	outages := map[string]struct{ begin, end func(*redistest.Server) }{
		"killed": {(*redistest.Server).Kill, (*redistest.Server).Restart},
		"hung": {
			func(s *redistest.Server) { s.Signal(syscall.SIGSTOP) },
			func(s *redistest.Server) { s.Signal(syscall.SIGCONT) },
		},
	}
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			server := redistest.New(t)
			a, b := open(t, server.URL()), open(t, server.URL())
			require.Equal(t, 3, allowed(t.Context(), a, "k", 3))
			idleA, idleB := watch(t, a, "idle"), watch(t, b, "idle")

			outage.begin(server)
			assert.Equal(t, 2, allowed(t.Context(), a, "k", 10), "the count goes on from where it was")
			await(t, idleA)
			await(t, idleB)
			assert.False(t, a.Healthy())
			assert.Error(t, a.Ping(t.Context()))
			local := watch(t, a, "local")
			a.Wake(t.Context(), "local")
			await(t, local)
			a.Push(t.Context(), "list", []byte("during"), 5, time.Hour)
			a.Mark(t.Context(), "mark", time.Hour)
			assert.Equal(t, []bool{true}, a.Marked(t.Context(), "mark"))
			assert.Empty(t, b.Items(t.Context(), "list"))

			outage.end(server)
			await(t, idleA)
			await(t, idleB)
			require.Eventually(t, func() bool { return a.Healthy() && b.Healthy() }, time.Minute, 10*time.Millisecond)
			far := watch(t, b, "far")
			a.Wake(t.Context(), "far")
			await(t, far)
			b.Push(t.Context(), "list", []byte("after"), 5, time.Hour)
			assert.Equal(t, [][]byte{[]byte("during"), []byte("after")}, a.Take(t.Context(), "list"))
		})
	}
}

func TestItStartsWithoutRedisAndJoinsLater(t *testing.T) {
	server := redistest.New(t)
	server.Kill()
	b := open(t, server.URL())
	assert.False(t, b.Healthy())
	assert.Equal(t, 5, allowed(t.Context(), b, "k", 10))

	idle := watch(t, b, "idle")
	server.Restart()
	await(t, idle)
	assert.True(t, b.Healthy())
}

func TestAWakeUpThatCouldNotBeSentIsMadeUp(t *testing.T) {
	url := redistest.Start(t)
	a, b := open(t, url), open(t, url)
	far := watch(t, b, "topic")
	a.shared.failedAt.Store(new(time.Now()))
	a.Wake(t.Context(), "topic")
	await(t, far)
}
