package bench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

type args = servicetest.Args

func start(t *testing.T) (*servicetest.Service, *servicetest.Studio) {
	t.Parallel()
	s := servicetest.Start(t)
	studio := s.Studio("acme")
	studio.SimulateFull(servicetest.FullDefinition)
	// If this reached a series, no author's deploy would ever be approved.
	_, err := studio.Games.SetDefaultMandate(t.Context(), &pb.SetDefaultMandateRequest{Game: servicetest.GameID, Mandate: &pb.Mandate{Autonomy: "per_move"}})
	require.NoError(t, err)
	return s, studio
}

// racer's lead wins at each tick with this chance, so that its results depend on the seed.
func racer(chance float64) string {
	return fmt.Sprintf(`function think() { return [Math.random() < %v ? {kind: 'finish'} : {kind: 'add', n: 2}] }`, chance)
}

func lead(name, code string) string {
	return fmt.Sprintf(`{"name": %q, "policies": {"lead": {"runtime": "js", "code": %q}}}`, name, code)
}

const duel = `"sides": [["red"], ["blue"]]`

func spec(track, entrants, scenario string, more ...string) string {
	return fmt.Sprintf(`{"name": "test", "game": "tally", "track": %q, "entrants": [%s], "scenarios": [{"name": "plain", %s}]%s}`,
		track, entrants, scenario, strings.Join(append([]string{""}, more...), ", "))
}

func read(t *testing.T, files map[string][]byte) (r results.Results) {
	t.Helper()
	require.NoError(t, json.Unmarshal(files["results.json"], &r))
	return r
}

// runner is a model's runner, by hand.
type runner struct {
	seatlinev1connect.EntrantServiceClient
	t *testing.T
}

func newRunner(t *testing.T, s *servicetest.Service, token string) runner {
	return runner{seatlinev1connect.NewEntrantServiceClient(s.API.RPC(token)), t}
}

// take returns nil once there are no more.
func (r runner) take() (task *pb.Task) {
	r.t.Helper()
	servicetest.Eventually(r.t, "there is a task", func() bool {
		got, err := r.TakeTask(r.t.Context(), &pb.TakeTaskRequest{WaitMs: 1000})
		require.NoError(r.t, err)
		task = got.GetTask()
		return task != nil || got.GetDone()
	})
	return task
}

func (r runner) agent(task *pb.Task) *servicetest.Agent {
	return servicetest.Connect(r.t, task.GetMcpUrl(), task.GetToken())
}

func (r runner) report(task *pb.Task, ending string, usage *pb.TaskUsage) (ended bool) {
	r.t.Helper()
	got, err := r.ReportTask(r.t.Context(), &pb.ReportTaskRequest{Task: task.GetId(), Ending: ending, Usage: usage})
	require.NoError(r.t, err)
	return got.GetEnded()
}
