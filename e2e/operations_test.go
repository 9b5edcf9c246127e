//go:build full && unix

package e2e

import (
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store/storetest"
)

func TestHealthAndReadiness(t *testing.T) {
	t.Parallel()
	database, err := url.Parse(storetest.UnmigratedURL(t))
	require.NoError(t, err)
	postgres := newProxy(t, database.Host, 0)
	database.Host = postgres.address
	d := deployOn(t, database.String())
	expect := func(s server, check string, passes bool, status int) {
		t.Helper()
		until(t, check+" is reported as it is", func() bool {
			now := s.readiness()
			got, listed := now.Checks[check]
			return listed && got == passes && now.Status == status && now.Ready == (status == http.StatusOK)
		})
		alive, _ := s.get("/healthz")
		assert.Equal(t, http.StatusOK, alive)
	}
	expect(d.api, "redis", true, http.StatusOK)
	expect(d.worker, "heartbeat", true, http.StatusOK)

	postgres.set(reset, reset)
	expect(d.api, "postgres", false, http.StatusServiceUnavailable)
	expect(d.worker, "heartbeat", false, http.StatusServiceUnavailable)
	postgres.set(flowing, flowing)
	expect(d.api, "postgres", true, http.StatusOK)
	expect(d.worker, "heartbeat", true, http.StatusOK)

	d.redis.Kill()
	expect(d.api, "redis", false, http.StatusOK)
	agent := hostTag(t, d.newStudio(t), 20).connect(t)
	agent.OK("game_ready", nil)
	awaitEnd(t, agent)
	d.redis.Restart()
	expect(d.api, "redis", true, http.StatusOK)

	d.worker.signal(syscall.SIGTERM)
	assert.Zero(t, d.worker.wait())
	expect(d.api, "workers", false, http.StatusOK)
	d.api.signal(syscall.SIGTERM)
	assert.Zero(t, d.api.wait())

	for name, s := range map[string]server{"api": d.api, "worker": d.worker} {
		for line := range strings.Lines(s.stderr.String()) {
			var logged struct{ Process string }
			decode(t, []byte(line), &logged)
			assert.Equal(t, name, logged.Process)
			password, _ := database.User.Password()
			assert.NotContains(t, line, password)
		}
	}
}

func TestAProcessSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	env := []string{"SEATLINE_DATABASE_URL=" + storetest.URL(t), "SEATLINE_CLUSTER_SECRET=0123456789abcdef", "SEATLINE_LISTEN=127.0.0.1:0"}
	nowhere := newProxy(t, "", 0)
	for _, c := range []struct {
		env        []string
		line, says string
	}{
		{nil, "api", `--cluster-secret.*--database-url.*--public-url`},
		{nil, "worker", `--cluster-secret.*--database-url`},
		{nil, "tag", `--key.*--url`},
		{nil, "seatline tenant create acme", `--database-url`},
		{env, "worker --cluster-secret short", `--cluster-secret needs 16`},
		{env, "worker --database-url postgres://u@" + nowhere.address + "/db", `failed to connect.*` + nowhere.address},
		{env, "worker --listen " + nowhere.address, `address already in use`},
		{env, "worker --js-engine " + filepath.Join(t.TempDir(), "gone.wasm"), `gone.wasm`},
		{env, "api --public-url 127.0.0.1", `--public-url.*http://`},
		{env, "api --public-url http://127.0.0.1 --redis-url nonsense", `(?i)redis`},
	} {
		words := strings.Fields(c.line)
		p := start(t, command(c.env, program(t, words[0]), words[1:]...))
		assert.NotZero(t, p.wait(), c.line)
		assert.Regexp(t, c.says, p.stderr.String(), c.line)
	}
}
