//go:build full && unix

package e2e

import (
	"crypto/rand"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ephemeral/redistest"
	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/sdk/go/game"
)

// deployment is one api and one worker on a database and a Redis of their own, behind a load balancer.
type deployment struct {
	t           *testing.T
	env         []string
	redis       *redistest.Server
	front       *proxy
	api, worker server
}

type server struct {
	*process
	address string
}

func deploy(t *testing.T) *deployment {
	t.Helper()
	return deployOn(t, storetest.UnmigratedURL(t))
}

func deployOn(t *testing.T, databaseURL string) *deployment {
	t.Helper()
	d := &deployment{t: t, redis: redistest.New(t), front: newProxy(t, "", 0)}
	d.env = []string{
		"SEATLINE_DATABASE_URL=" + databaseURL, "SEATLINE_CLUSTER_SECRET=" + rand.Text(), "SEATLINE_LISTEN=127.0.0.1:0",
		"SEATLINE_REDIS_URL=" + d.redis.URL(), "SEATLINE_PUBLIC_URL=" + d.front.url(),
	}
	d.startBoth()
	return d
}

// startBoth runs the deployment's api and worker, at first or in place of those that have stopped.
func (d *deployment) startBoth() {
	d.t.Helper()
	d.worker, d.api = d.start("worker"), d.start("api")
	d.front.retarget(d.api.address)
	until(d.t, "the api reaches the worker", func() bool { return d.api.readiness().Checks["workers"] })
}

// start runs one more "api" or "worker".
func (d *deployment) start(name string) server {
	d.t.Helper()
	p := start(d.t, command(d.env, program(d.t, name)))
	var logged struct{ Address string }
	p.awaitJSON(&p.stderr, `"msg":"listening"`, &logged)
	return server{p, logged.Address}
}

func (s server) get(path string) (status int, body []byte) {
	s.t.Helper()
	response, err := http.Get("http://" + s.address + path)
	require.NoError(s.t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return response.StatusCode, body
}

type readiness struct {
	Status int
	Ready  bool
	Checks map[string]bool
}

func (s server) readiness() (r readiness) {
	s.t.Helper()
	status, body := s.get("/readyz")
	decode(s.t, body, &r)
	r.Status = status
	return r
}

// studio is a tenant, with a client for its test environment.
type studio struct {
	*game.Client
	url, key string
}

func (d *deployment) newStudio(t *testing.T) studio {
	t.Helper()
	var created struct{ TestKey string }
	slug := "s" + strings.ToLower(rand.Text()[:8])
	decode(t, []byte(run(t, command(d.env, program(t, "seatline"), "tenant", "create", slug, "--json"))), &created)
	client, err := game.Dial(game.Config{URL: d.front.url(), Key: created.TestKey})
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	return studio{client, d.front.url(), created.TestKey}
}

// via is the studio as its game processes see the service through a proxy.
func (s studio) via(p *proxy) studio {
	s.url = p.url()
	return s
}

func (s studio) env() []string { return []string{"SEATLINE_URL=" + s.url, "SEATLINE_KEY=" + s.key} }
