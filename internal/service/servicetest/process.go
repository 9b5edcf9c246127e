package servicetest

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Patience is how long a test waits for what must happen. It is far more than a loaded machine needs.
const Patience = 30 * time.Second

// HTTP keeps no connection, so it leaves no goroutine.
var HTTP = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// Process is an api or a worker. It keeps its address across a restart.
type Process struct {
	URL string

	t       testing.TB
	address string
	run     func(context.Context, net.Listener) error
	stop    func() error
}

func start(t testing.TB, run func(context.Context, net.Listener) error) *Process {
	t.Helper()
	p := &Process{t: t, address: "127.0.0.1:0", run: run}
	p.Start()
	return p
}

// Start runs a process that is stopped, and returns when it is ready.
func (p *Process) Start() {
	p.t.Helper()
	listener, err := net.Listen("tcp", p.address)
	require.NoError(p.t, err)
	p.address = listener.Addr().String()
	p.URL = "http://" + p.address
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- p.run(ctx, listener) }()
	p.stop = func() error {
		cancel()
		return <-done
	}
	Eventually(p.t, "the process is ready", func() bool {
		res, err := HTTP.Get(p.URL + "/readyz")
		return err == nil && res.Body.Close() == nil && res.StatusCode == http.StatusOK
	})
}

// Stop does what SIGTERM would, and returns when the process has ended.
func (p *Process) Stop() {
	if p.stop != nil {
		assert.NoError(p.t, p.stop())
		p.stop = nil
	}
}

// At returns a URL with this process as its host.
func (p *Process) At(address string) string {
	u, err := url.Parse(address)
	require.NoError(p.t, err)
	return p.URL + u.Path
}

// Eventually polls on the test's goroutine, for a state that sends no signal.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; !holds(); pause = min(2*pause, 150*time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "waited in vain until %s", what)
		time.Sleep(pause)
	}
}
