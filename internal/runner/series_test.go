package runner_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/bridge"
	"github.com/seatline/seatline/internal/runner"
	"github.com/seatline/seatline/internal/runner/model"
)

// desk is an EntrantService whose tasks the test chooses, such as those that the real one never gives.
type desk struct {
	mu      sync.Mutex
	tasks   []*pb.Task
	reports []*pb.ReportTaskRequest
	closing bool
}

func (d *desk) TakeTask(context.Context, *pb.TakeTaskRequest) (*pb.TakeTaskResponse, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.tasks) == 0 {
		return &pb.TakeTaskResponse{Done: true}, nil
	}
	return &pb.TakeTaskResponse{Task: d.tasks[0]}, nil
}

func (d *desk) ReportTask(_ context.Context, req *pb.ReportTaskRequest) (*pb.ReportTaskResponse, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	ended := req.GetEnding() != "" || d.closing
	if d.reports = append(d.reports, req); req.GetEnding() != "" {
		d.tasks = d.tasks[1:]
	}
	return &pb.ReportTaskResponse{Ended: ended}, nil
}

// serve gives the runner one authoring task, after an edit, from a desk whose first answer is a 503.
func (r *rig) serve(limits runner.Limits, edit func(*pb.Task, *desk)) (d *desk, summaries []runner.Summary, err error) {
	d = &desk{tasks: []*pb.Task{{Id: "t1", Kind: "author", Model: "m", McpUrl: r.game.URL, Token: r.scout.Token, SecondsLeft: 600}}}
	edit(d.tasks[0], d)
	rpc, mux := connect.NewServer(), http.NewServeMux()
	seatlinev1connect.RegisterEntrantServiceHandler(rpc, d)
	connecthttp.Mount(mux, rpc)
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if assert.Equal(r.t, "Bearer entrant", req.Header.Get("Authorization")); calls.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		mux.ServeHTTP(w, req)
	}))
	defer server.Close()
	r.through(func(req *http.Request) (*http.Response, error) {
		if req = req.Clone(req.Context()); strings.Contains(req.URL.Path, "EntrantService") {
			req.URL.Host = server.Listener.Addr().String()
		}
		return direct.RoundTrip(req)
	})
	err = r.Serve(r.t.Context(), runner.Series{
		Service: bridge.Config{URL: r.origin, Token: "entrant", HTTP: r.game.HTTP}, Limits: limits,
		Ended: func(s runner.Summary) { summaries = append(summaries, s) },
	})
	return d, summaries, err
}

func TestATaskThatIsNotTheRunnersStaysOpen(t *testing.T) {
	r := start(t)
	r.turns("")
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the token left the series' origin") }))
	defer elsewhere.Close()
	for want, edit := range map[string]func(*pb.Task){
		`wants the model "other"`: func(task *pb.Task) { task.Model = "other" },
		"not the origin":          func(task *pb.Task) { task.McpUrl = elsewhere.URL },
		"needs --price-input":     func(task *pb.Task) { task.MaxCostUsd = 1 },
		`kind "dance"`:            func(task *pb.Task) { task.Kind = "dance" },
	} {
		d, _, err := r.serve(runner.Limits{Tokens: 50_000}, func(task *pb.Task, _ *desk) { edit(task) })
		assert.ErrorContains(t, err, want)
		assert.Empty(t, d.reports)
	}
	assert.Empty(t, r.asked)
}

func TestTheOperatorsLimitsLeaveNoTaskOpen(t *testing.T) {
	r := start(t)
	r.turns(deploy, "")
	d, _, err := r.serve(runner.Limits{Tokens: 50_000}, func(task *pb.Task, _ *desk) { task.MaxTokens = 50_001 })
	require.EqualError(t, err, "the next task could pass --max-tokens, so it was given back")
	require.Len(t, d.reports, 1)
	assert.Equal(t, "provider_unavailable", d.reports[0].GetEnding())
	assert.Empty(t, r.asked)

	d, _, err = r.serve(runner.Limits{Tokens: 50_000}, func(task *pb.Task, d *desk) { task.MaxTokens, d.tasks = 50_000, append(d.tasks, task) })
	require.EqualError(t, err, "the next task could pass --max-tokens, so no more were asked for")
	assert.Len(t, d.tasks, 1)
}

func TestATasksEndings(t *testing.T) {
	r := start(t)
	asIs := func(*pb.Task, *desk) {}
	for want, second := range map[string]struct {
		reply *model.Reply
		err   *model.Error
		asks  int
	}{
		"done":                 {reply: calls(""), asks: 1},
		"model_error":          {reply: &model.Reply{Stop: model.Refused}, asks: 1},
		"provider_unavailable": {err: &model.Error{Kind: model.Passing}, asks: 8},
		"":                     {err: &model.Error{Kind: model.Setup, Message: "wrong key"}, asks: 1},
	} {
		r.model(func(_ context.Context, req model.Request) (*model.Reply, error) {
			if req.Number == 0 {
				return calls(deploy), nil
			} else if second.err != nil {
				return nil, second.err
			}
			return second.reply, nil
		})
		d, _, err := r.serve(runner.Limits{}, asIs)
		if want == "" {
			require.EqualError(t, err, "wrong key; the task stays open")
		} else {
			require.NoError(t, err)
		}
		assert.Len(t, r.asked, 1+second.asks, want)
		first, last := d.reports[0], d.reports[len(d.reports)-1]
		assert.Equal(t, want, last.GetEnding())
		assert.EqualValues(t, 5000, first.GetUsage().GetInputTokens())
		assert.Nil(t, first.GetUsage().CostUsd)
		assert.Equal(t, want == "model_error", last.GetUsage().InputTokens == nil, "only the refusal came with no usage")
	}

	r.turns("game_observe {}")
	d, _, err := r.serve(runner.Limits{}, func(task *pb.Task, _ *desk) {
		task.MaxTokens, task.Used = 100_000, &pb.TaskUsage{ModelCalls: new(int64(9)), InputTokens: new(int64(90_000)), OutputTokens: new(int64(1000))}
	})
	require.NoError(t, err)
	last := d.reports[len(d.reports)-1]
	assert.Equal(t, "budget", last.GetEnding())
	assert.EqualValues(t, 95_000, last.GetUsage().GetInputTokens(), "a task that is taken up again goes on from what it had used")

	for _, token := range []string{r.scout.Token, "revoked"} {
		d, summaries, err := r.serve(runner.Limits{}, func(task *pb.Task, d *desk) { task.Token, d.closing = token, true })
		require.NoError(t, err)
		assert.Equal(t, runner.Closed, summaries[0].Ending)
		assert.NotEmpty(t, d.reports[len(d.reports)-1].GetEnding(), "without one the series takes the usage to be unknown")
	}
	_, summaries, err := r.serve(runner.Limits{}, func(task *pb.Task, _ *desk) { task.Token = "revoked" })
	assert.ErrorContains(t, err, "twice")
	assert.Len(t, summaries, 2)
}
