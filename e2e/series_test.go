//go:build full && unix

package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/store/storetest"
)

const colonySeries = `{"name": "kill", "game": "colony", "track": "bots",
"entrants": [{"name": "starters", "policies": {
  "steward": {"from": "colony-strategy/steward.js"}, "builder": {"from": "colony-strategy/builder.js"}, "warden": {"from": "colony-strategy/warden.js"}}}],
"scenarios": [{"name": "game", "seedRange": {"from": 1, "count": 60}, "maxTicks": 200}, {"name": "world", "seeds": [1, 2], "maxTicks": 300, "persistent": true}]}`

func TestASeriesGivesTheSameResultsWithAWorkerKilledHalfWay(t *testing.T) {
	t.Parallel()
	database := storetest.UnmigratedURL(t)
	d := deployOn(t, database)
	s := d.newStudio(t)
	colonist(t, s)
	begin := func() string {
		created, err := s.Series.CreateSeries(t.Context(), &pb.CreateSeriesRequest{Spec: colonySeries})
		require.NoError(t, err)
		return created.GetSeries().GetId()
	}
	download := func(id string) (results, timings string) {
		folder := filepath.Join(t.TempDir(), "out")
		run(t, command(s.env(), program(t, "seatline"), "bench", "--resume", id, "--out", folder))
		read := func(name string) string {
			data, err := os.ReadFile(filepath.Join(folder, name))
			require.NoError(t, err)
			return string(data)
		}
		return read("results.json"), read("timings.json")
	}
	whole, _ := download(begin())

	// The worker is frozen to see whether it holds a trial, so that the kill cannot fall between two.
	admin, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	defer admin.Close(t.Context())
	id := begin()
	until(t, "the worker is in the middle of a later trial", func() (held bool) {
		d.worker.signal(syscall.SIGSTOP)
		require.NoError(t, admin.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM series_trials
			WHERE series = $1 AND number > 1 AND state = 'running' FOR UPDATE SKIP LOCKED)`, id).Scan(&held))
		if !held {
			d.worker.signal(syscall.SIGCONT)
		}
		return held
	})
	d.worker.kill()
	d.start("worker")
	d.start("worker")
	resumed, timings := download(id)
	require.Equal(t, whole, resumed)
	require.Contains(t, timings, "its worker was lost")
}
