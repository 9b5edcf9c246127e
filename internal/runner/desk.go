package runner

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"golang.org/x/oauth2"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/bridge"
)

const takeWait = 25 * time.Second

var passing = []connect.Code{connect.CodeUnavailable, connect.CodeDeadlineExceeded, connect.CodeResourceExhausted, connect.CodeInternal, connect.CodeUnknown, connect.CodeAborted}

// desk is a series' EntrantService, with retries. Both of its calls are safe to repeat.
type desk struct {
	Runner
	origin   *url.URL
	entrants seatlinev1connect.EntrantServiceClient
}

// stay keeps a token at the address that it was meant for.
func stay(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

func (r Runner) newDesk(service bridge.Config) (*desk, error) {
	origin, err := url.Parse(service.URL)
	if err != nil || !bridge.Private(origin) {
		return nil, errors.New("--series must be the service's URL, on https unless it is on this machine")
	}
	if service.Token == "" {
		return nil, errors.New("set SEATLINE_TOKEN to the entrant's token, which the series gave when it was made")
	}
	client := &http.Client{CheckRedirect: stay, Timeout: callTimeout, Transport: &oauth2.Transport{
		Base: service.HTTP.Transport, Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: service.Token}),
	}}
	rpc := connect.NewClient(connecthttp.NewTransport(client, strings.TrimSuffix(service.URL, "/")))
	return &desk{r, origin, seatlinev1connect.NewEntrantServiceClient(rpc)}, nil
}

// take waits for the next task. It returns none when the series has no more.
func (d *desk) take(ctx context.Context) (*pb.Task, error) {
	for first := true; ; first = false {
		res, err := insist(ctx, d, d.entrants.TakeTask, &pb.TakeTaskRequest{WaitMs: int32(takeWait.Milliseconds())})
		if err != nil || res.GetTask() != nil || res.GetDone() {
			return res.GetTask(), err
		}
		if first {
			d.say("Waiting for a task.")
		}
		d.sleep(ctx, backoff(1)/8) // in case the service did not wait
	}
}

func (d *desk) report(ctx context.Context, task string, total Usage, ending Ending) (ended bool, err error) {
	res, err := insist(ctx, d, d.entrants.ReportTask, &pb.ReportTaskRequest{Task: task, Ending: string(ending), Usage: &pb.TaskUsage{
		InputTokens: total.InputTokens, OutputTokens: total.OutputTokens, CostUsd: total.CostUSD, ModelCalls: &total.ModelCalls,
	}})
	return res.GetEnded(), err
}

func insist[Req, Res any](ctx context.Context, d *desk, call func(context.Context, *Req) (*Res, error), req *Req) (*Res, error) {
	for failures := 1; ; failures++ {
		res, err := call(ctx, req)
		switch code := connect.CodeOf(err); {
		case err == nil:
			return res, nil
		case code == connect.CodeUnauthenticated, code == connect.CodePermissionDenied:
			return nil, errors.New("the service refused SEATLINE_TOKEN; it must be an entrant's newest token")
		case failures > maxRetries, ctx.Err() != nil, !slices.Contains(passing, code):
			return nil, fmt.Errorf("the call to --series failed: %w", err)
		}
		d.say("Trying the series again: %v", err)
		d.sleep(ctx, backoff(failures))
	}
}
