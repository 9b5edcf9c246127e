package playground

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web/console"
)

// answer is a tool's, as an agent gets it.
type answer struct {
	Arguments jsontext.Value `json:"arguments"`
	IsError   bool           `json:"isError"`
	Text      string         `json:"text"`
	took      time.Duration
}

func (a answer) summary() string {
	return fmt.Sprintf("%s bytes, about %s tokens, in %s ms", console.Count(len(a.Text)), console.Count((len(a.Text)+3)/4), console.Count(a.took.Milliseconds()))
}

func (d Deps) call(v *console.Visit, t table) error {
	args, err := t.arguments(v)
	if err != nil {
		return err
	}
	token, err := d.token(v, t)
	if err != nil {
		return err
	}
	if t.answer, err = d.send(v, token, t.tool.Name, args); err != nil {
		return err
	}
	// The call may have changed the seat.
	if now, err := d.load(v, ""); err == nil {
		t.match = now.match
	}
	return v.Render(console.Page{Title: "Playground", Data: t.answer}, page(v, t))
}

func (d Deps) token(v *console.Visit, t table) (string, error) {
	token, _ := d.tokens.Get(t.commander.GetId())
	if agent, err := d.Lobby.Commanders.Authenticate(v.Context(), token); err == nil && agent.Commander == t.commander.GetId() {
		return token, nil
	}
	token, err := d.Lobby.Commanders.RotateToken(v.Context(), v.Tenant, t.commander.GetId())
	if err == nil {
		d.tokens.Add(t.commander.GetId(), token)
	}
	return token, err
}

// send makes one stateless MCP request within this process.
func (d Deps) send(v *console.Visit, token, tool string, args map[string]any) (a *answer, err error) {
	a = &answer{}
	if a.Arguments, err = json.Marshal(args, json.Deterministic(true)); err != nil {
		return nil, err
	}
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, a.Arguments)
	// The endpoint's router must not take this for a part of the console's route.
	ctx := context.WithValue(v.Context(), chi.RouteCtxKey, nil)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, v.Site.MCPURL(v.PublicURL(), v.Game.ID), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.RemoteAddr, req.Header = v.R.RemoteAddr, http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"},
		"Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {"2025-11-25"},
	}
	began, got := time.Now(), &response{header: http.Header{}}
	d.MCP.ServeHTTP(got, req)
	a.took = time.Since(began)

	var reply struct {
		Result struct {
			IsError bool `json:"isError"`
			Content []struct {
				Text string `json:"text"`
			} `json:"content"`
		} `json:"result"`
	}
	if json.Unmarshal(got.Bytes(), &reply) != nil || len(reply.Result.Content) == 0 {
		return nil, fault.New(fault.Invalid, "the MCP endpoint refused the request: %.300s", got.String())
	}
	a.IsError, a.Text = reply.Result.IsError, reply.Result.Content[0].Text
	return a, nil
}

// response keeps what a handler writes.
type response struct {
	bytes.Buffer
	header http.Header
}

func (r *response) Header() http.Header { return r.header }
func (*response) WriteHeader(int)       {}
