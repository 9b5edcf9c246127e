package cards

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table/tabletest"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/webtest"
)

// tap keeps every byte that the service sends through it, headers too.
type tap struct {
	mu    sync.Mutex
	heard bytes.Buffer
}

func (w *tap) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.heard.Write(p)
}

func (w *tap) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.heard.String()
}

// before returns the URL of a proxy to the api.
func (w *tap) before(t *testing.T, api string) string {
	target, err := url.Parse(api)
	require.NoError(t, err)
	transport := &http.Transport{}
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Accept-Encoding") // a compressed card could not be found
		},
		ModifyResponse: func(res *http.Response) error {
			res.Body = struct {
				io.Reader
				io.Closer
			}{io.TeeReader(res.Body, w), res.Body}
			return res.Header.Write(w)
		},
	})
	t.Cleanup(transport.CloseIdleConnections)
	t.Cleanup(proxy.Close)
	return proxy.URL
}

// player is an owner and their agent, who reach the service only through one tap.
type player struct {
	*servicetest.Agent
	tap
	team      Team
	commander *servicetest.Commander
	owner     tabletest.Caller
	// human has the token of the seat alone. It and target are set by sit.
	human  tabletest.Caller
	target args
	// browser is signed in to the hosted page, at home.
	browser *webtest.Visitor
	home    *url.URL
}

func newPlayer(t *testing.T, s *servicetest.Service, studio *servicetest.Studio, team Team) *player {
	p := &player{team: team}
	p.commander = studio.Commander(string(team), func(req *pb.CreateCommanderRequest) {
		req.Game, req.Owner, req.Roles = GameID, "owner-"+string(team), nil
	})
	through := p.before(t, s.API.URL)
	p.owner = tabletest.Caller{URL: through, Token: tabletest.OwnerOf(t, s, studio, GameID, p.commander.GetOwner()).Token}
	p.Agent = servicetest.ConnectWith(t, strings.Replace(p.commander.GetMcpUrl(), s.API.URL, through, 1), p.commander.Token, &mcp.ClientOptions{
		ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) {},
	})
	require.NoError(t, p.Session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: statusURI}))
	p.signIn(t, s, studio)
	return p
}

func (p *player) sit(t *testing.T, studio *servicetest.Studio, match string) {
	seat := &pb.Seat{Team: string(p.team), Role: "captain"}
	minted, err := studio.Matches.RotateHumanToken(t.Context(), &pb.RotateHumanTokenRequest{Match: match, Seat: seat})
	require.NoError(t, err)
	p.human, p.target = tabletest.Caller{URL: p.owner.URL, Token: minted.GetToken()}, args{"match": match, "team": p.team, "role": "captain"}
}
