package store_test

import (
	"io"
	"net"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store/storetest"
)

// sends counts what a client sends. A client that awaits each answer sends once per round trip.
type sends struct{ atomic.Int64 }

func (s *sends) Write(p []byte) (int, error) {
	s.Add(1)
	return len(p), nil
}

func TestForTakesOneRoundTrip(t *testing.T) {
	address, err := url.Parse(storetest.URL(t) + "&pool_max_conns=1")
	require.NoError(t, err)
	server, err := net.Dial("tcp", address.Host)
	require.NoError(t, err)
	relay, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer relay.Close()
	var sent sends
	go func() {
		defer server.Close()
		if client, err := relay.Accept(); err == nil {
			defer client.Close()
			go func() { _, _ = io.Copy(client, server) }()
			_, _ = io.Copy(server, io.TeeReader(client, &sent))
		}
	}()
	address.Host = relay.Addr().String()
	st := storetest.Open(t, address.String())
	q := st.For(storetest.Studio(t, st, "acme"))

	// The least of several, as the first prepares the statement and the pool pings an idle connection.
	least := int64(100)
	for range 10 {
		sent.Store(0)
		_, err := q.GetStudio(t.Context())
		require.NoError(t, err)
		least = min(least, sent.Load())
	}
	assert.EqualValues(t, 1, least)
}

func TestForReportsAFailedCommit(t *testing.T) {
	w := newWorld(t)
	w.exec("ALTER TABLE games ALTER CONSTRAINT games_studio_id_fkey DEFERRABLE INITIALLY DEFERRED")
	assert.ErrorContains(t, w.store.For(owner).EnsureGame(t.Context(), "x"), "games_studio_id_fkey")
}

func BenchmarkFor(b *testing.B) {
	st := storetest.New(b)
	tenant := storetest.Studio(b, st, "acme")
	for b.Loop() {
		if _, err := st.For(tenant).GetStudio(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
