package runner_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bridge"
	"github.com/seatline/seatline/internal/runner"
	"github.com/seatline/seatline/internal/runner/model"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

const (
	ready  = `game_ready {}`
	wait   = `game_wait {"seconds":30}`
	finish = `game_act {"intents":[{"kind":"finish"}]}`
	deploy = `policy_deploy {"runtime":"js","code":"function think() { return [] }"}`
)

// rig is a runner, a commander and a model whose part the test plays.
type rig struct {
	*servicetest.Studio
	runner.Runner
	t      *testing.T
	store  *store.Store
	origin string
	scout  *servicetest.Commander
	game   bridge.Config
	asked  []model.Request

	mu       sync.Mutex
	progress strings.Builder
}

func start(t *testing.T, roles ...string) *rig {
	t.Parallel()
	service := servicetest.Start(t)
	r := &rig{t: t, Studio: service.Studio("acme"), store: service.Store, origin: service.API.URL}
	r.Promote(servicetest.FullManifest())
	r.scout = r.Commander("Scout", func(req *pb.CreateCommanderRequest) { req.Roles = append(req.Roles, roles...) })
	r.game = bridge.Config{URL: r.scout.GetMcpUrl(), Token: r.scout.Token, Folder: t.TempDir(), HTTP: servicetest.HTTP}
	r.Runner = runner.Runner{Model: "m", Window: 100_000, MaxOutput: 1000, Progress: r, Sleep: func(context.Context, time.Duration) {}}
	return r
}

func (r *rig) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, _ = r.t.Output().Write(p)
	return r.progress.Write(p)
}

func (r *rig) said(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Count(r.progress.String(), text)
}

type provider func(context.Context, model.Request) (*model.Reply, error)

func (p provider) Reply(ctx context.Context, req model.Request) (*model.Reply, error) {
	return p(ctx, req)
}

func (r *rig) model(reply provider) {
	r.asked = nil
	r.Provider = provider(func(ctx context.Context, req model.Request) (*model.Reply, error) {
		req.Turns = slices.Clone(req.Turns)
		r.asked = append(r.asked, req)
		return reply(ctx, req)
	})
}

// turns has the model take these turns, each some calls parted by " & ", and then repeat the last.
func (r *rig) turns(turns ...string) {
	r.model(func(_ context.Context, req model.Request) (*model.Reply, error) {
		return calls(turns[min(req.Number, len(turns)-1)]), nil
	})
}

// calls is a reply that uses 5,000 tokens in and 100 out.
func calls(turn string) *model.Reply {
	reply := &model.Reply{Usage: model.Usage{Input: new(int64(5000)), Output: new(int64(100))}}
	for call := range strings.SplitSeq(turn, " & ") {
		if name, arguments, ok := strings.Cut(call, " "); ok {
			reply.Calls = append(reply.Calls, model.Call{Name: name, Arguments: arguments})
		}
	}
	return reply
}

func as(role, call string) string {
	return strings.Replace(strings.TrimSuffix(call, "}")+fmt.Sprintf(`,"role":%q}`, role), "{,", "{", 1)
}

// run starts a job, and returns a function that waits for it.
func (r *rig) run(job runner.Job) func() runner.Summary {
	var summary runner.Summary
	done := make(chan error, 1)
	ctx, cancel := context.WithTimeout(r.t.Context(), 3*servicetest.Patience)
	go func() {
		defer cancel()
		var err error
		summary, err = r.Runner.Run(ctx, r.game, job)
		done <- err
	}()
	return func() runner.Summary {
		require.NoError(r.t, <-done)
		return summary
	}
}

func (r *rig) lastTurn() model.Turn {
	turns := r.asked[len(r.asked)-1].Turns
	return turns[len(turns)-1]
}

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) { return t(req) }

// through puts something between the runner and the service.
func (r *rig) through(between transport) { r.game.HTTP = &http.Client{Transport: between} }

var direct = servicetest.HTTP.Transport
