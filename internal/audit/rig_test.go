package audit_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/audit"
	"github.com/seatline/seatline/internal/audit/card"
	"github.com/seatline/seatline/internal/ephemeral"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

type object = map[string]any

// rig is a real service. Its replicas share no Redis, so each counts calls alone, and an audit that
// is spread over them need not wait for the limit.
type rig struct {
	*servicetest.Service
	replicas []string
}

func start(t *testing.T) *rig {
	r := &rig{Service: servicetest.Start(t)}
	for range 10 {
		own, err := ephemeral.Open(t.Context(), "", r.Log)
		require.NoError(t, err)
		r.replicas = append(r.replicas, r.AddAPI(func(api *service.API) { api.Ephemeral = own }).URL)
	}
	return r
}

// studio plays Tally with every mode, and a rate of intents that one call can exceed.
func (r *rig) studio(slug string, oldNew ...string) *servicetest.Studio {
	s := r.Studio(slug)
	s.Promote(servicetest.FullManifest(append(oldNew, `"perSecond": 200, "burst": 64`, `"perSecond": 0.5, "burst": 16`)...))
	return s
}

// exchange is one request through the proxy. A fault edits args before it is forwarded, and result after.
type exchange struct {
	*http.Request
	body         []byte
	method, tool string
	args, result object
	// out is a tool's structured content. Its text follows, unless the fault sets keepText.
	out      object
	keepText bool
	// status, if a fault sets it, is the whole answer.
	status int
}

// succeed turns a tool's error into a result.
func (x *exchange) succeed(out object) { x.out, x.result["isError"] = out, false }

func (x *exchange) acks() (acks []object) {
	list, _ := x.out["acks"].([]any)
	for _, ack := range list {
		acks = append(acks, ack.(object))
	}
	return acks
}

// proxy stands in front of the service, and is as faulty as it is told to be.
type proxy struct {
	before, after func(*exchange)

	mu    sync.Mutex
	turn  int
	tools map[string]int
}

func (p *proxy) serve(t *testing.T, r *rig, mcpURL string) string {
	p.tools = map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		x := &exchange{Request: req}
		x.body, _ = io.ReadAll(req.Body)
		var message, answer object
		_ = json.Unmarshal(x.body, &message)
		params, _ := message["params"].(object)
		x.method, _ = message["method"].(string)
		if x.args = params; x.method == "tools/call" {
			x.tool, x.args = params["name"].(string), params["arguments"].(object)
		}
		p.mu.Lock()
		p.turn, p.tools[x.tool] = p.turn+1, p.tools[x.tool]+1
		replica := r.replicas[p.turn%len(r.replicas)]
		if x.args["topic"] == "report" {
			replica = r.replicas[0] // the flood must meet one limit
		}
		if p.before != nil {
			p.before(x)
		}
		p.mu.Unlock()
		if x.status != 0 {
			w.WriteHeader(x.status)
			return
		} else if x.tool != "" {
			x.body, _ = json.Marshal(message)
		}
		forward, _ := http.NewRequestWithContext(req.Context(), req.Method, replica+req.URL.Path, bytes.NewReader(x.body))
		forward.Header = req.Header
		res, err := servicetest.HTTP.Do(forward)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer res.Body.Close()
		body, _ := io.ReadAll(res.Body)
		if json.Unmarshal(body, &answer) == nil && answer["result"] != nil && p.after != nil {
			x.result = answer["result"].(object)
			x.out, _ = x.result["structuredContent"].(object)
			p.mu.Lock()
			p.after(x)
			p.mu.Unlock()
			if x.result["structuredContent"] = x.out; x.tool == "" {
				delete(x.result, "structuredContent")
			} else if text, _ := json.Marshal(x.out); !x.keepText {
				x.result["content"] = []any{object{"type": "text", "text": string(text)}}
			}
			body, _ = json.Marshal(answer)
		}
		maps.Copy(w.Header(), res.Header)
		w.Header().Del("Content-Length")
		w.WriteHeader(res.StatusCode)
		_, _ = w.Write(body)
	}))
	t.Cleanup(server.Close)
	return server.URL + strings.TrimPrefix(mcpURL, r.API.URL)
}

func (r *rig) config(t *testing.T, p *proxy, c *servicetest.Commander, edits ...func(*audit.Config)) audit.Config {
	cfg := audit.Config{
		URL: p.serve(t, r, c.GetMcpUrl()), Token: c.Token, Pace: 10_000, SeatWait: servicetest.Patience, Sleep: func(context.Context, time.Duration) {},
	}
	for _, edit := range edits {
		edit(&cfg)
	}
	return cfg
}

func (r *rig) audit(t *testing.T, p *proxy, c *servicetest.Commander, edits ...func(*audit.Config)) *card.Card {
	t.Helper()
	cfg := r.config(t, p, c, edits...)
	result, err := audit.Run(t.Context(), cfg)
	require.NoError(t, err)
	require.NotContains(t, string(result.JSON())+string(result.Markdown()), cfg.Token)
	read, err := card.Parse(result.JSON())
	require.NoError(t, err)
	require.Equal(t, result.Markdown(), read.Markdown())
	return result
}

func checkOf(t *testing.T, c *card.Card, id string) card.Check {
	t.Helper()
	for _, check := range c.Checks {
		if check.ID == id {
			return check
		}
	}
	require.FailNow(t, "the card has no check "+id, "%s", c.Markdown())
	return card.Check{}
}

func ids(checks []card.Check) (all []string) {
	for _, check := range checks {
		all = append(all, check.ID)
	}
	return all
}

func roles(held ...string) func(*pb.CreateCommanderRequest) {
	return func(req *pb.CreateCommanderRequest) { req.Roles = held }
}

func scopes(granted ...string) func(*pb.CreateCommanderRequest) {
	return func(req *pb.CreateCommanderRequest) {
		req.Settings = &pb.Settings{Scopes: &pb.Scopes{Granted: granted}}
	}
}

// seat makes a commander that sits in a match of its own, which waits for it to be ready.
func seat(t *testing.T, s *servicetest.Studio, role string, edits ...func(*pb.CreateCommanderRequest)) (*servicetest.Commander, *servicetest.Game) {
	own := func(req *pb.CreateCommanderRequest) { req.Owner, req.Roles = t.Name(), []string{role} }
	c := s.Commander("ada", append([]func(*pb.CreateCommanderRequest){own}, edits...)...)
	return c, s.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{c.Seat("red", role)}})
}
