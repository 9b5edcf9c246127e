package consent_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

const owner = servicetest.Owner

// mandate gives Tally more for an owner to decide.
const mandate = `{
	"version": "2",
	"roleDocs": {"lead": "Adds to the score and decides when to finish. READ BEFORE PLAYING: intents", "wing": "Adds to the score."},
	"directive": {"t": "obj", "fields": {
		"stance": {"t": "enum", "values": ["calm", "bold"], "doc": "How much risk to take for a higher score."},
		"note": {"t": "opt", "item": {"t": "str", "maxLength": 100, "doc": "Anything else that it should know."}}}},
	"limits": {"t": "obj", "fields": {
		"largestAdd": {"t": "opt", "item": {"t": "int", "min": 1, "max": 100, "doc": "The game refuses a larger one."}},
		"noFinishing": {"t": "opt", "item": {"t": "bool", "doc": "Leave the last move to you."}},
		"avoid": {"t": "opt", "item": {"t": "list", "max": 3, "item": {"t": "int", "min": 1, "max": 100}, "doc": "Numbers that it may never add."}}}}
}`

// tally is Tally's manifest with some members replaced.
func tally(t *testing.T, patches ...string) string {
	members := map[string]jsontext.Value{}
	for _, text := range append([]string{servicetest.Manifest()}, patches...) {
		var patch map[string]jsontext.Value
		require.NoError(t, json.Unmarshal([]byte(text), &patch))
		for name, value := range patch {
			members[name] = value
		}
	}
	text, err := json.Marshal(members, json.Deterministic(true))
	require.NoError(t, err)
	return string(text)
}

type rig struct {
	*webtest.Site
	t       *testing.T
	service *servicetest.Service
	studio  *servicetest.Studio
	// callback is a client's, which goes on to another origin as many do.
	callback string
}

func start(t *testing.T) *rig {
	t.Parallel()
	s := servicetest.New(t)
	s.Worker = s.AddWorker()
	s.API = s.AddAPI(func(a *service.API) { a.Egress = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	studio := s.Studio("acme")
	studio.Promote(tally(t, mandate))
	done := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "done") }))
	client := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, done.URL+"/?"+r.URL.RawQuery, http.StatusFound)
	}))
	t.Cleanup(done.Close)
	t.Cleanup(client.Close)
	return &rig{webtest.NewSite(t, s.API.URL, studio.Key, "acme.test", servicetest.GameID), t, s, studio, client.URL + "/callback"}
}

// asking is a client that has sent its player to URL.
type asking struct {
	URL      string
	config   *oauth2.Config
	verifier string
}

func (r *rig) ask(name, redirect string) asking {
	issuer := r.service.API.URL
	client, err := oauthex.RegisterClient(r.t.Context(), issuer+"/register",
		&oauthex.ClientRegistrationMetadata{ClientName: name, RedirectURIs: []string{redirect}}, servicetest.HTTP)
	require.NoError(r.t, err)
	a := asking{verifier: oauth2.GenerateVerifier(), config: &oauth2.Config{ClientID: client.ClientID, RedirectURL: redirect, Endpoint: oauth2.Endpoint{
		AuthURL: issuer + "/authorize", TokenURL: issuer + "/token", AuthStyle: oauth2.AuthStyleInParams,
	}}}
	a.URL = a.config.AuthCodeURL("the-state", oauth2.S256ChallengeOption(a.verifier), oauth2.SetAuthURLParam("resource", r.URL+"mcp"))
	return a
}

// open returns the consent page of a new request, as the owner.
func (r *rig) open() (*webtest.Page, asking) {
	a := r.ask("Example harness", r.callback)
	page := r.Visitor(owner).Get(a.URL)
	require.Equal(r.t, http.StatusOK, page.Status, page.Text(""))
	return page, a
}

// agent is what the client becomes with the code in the URL that it was sent to.
func (r *rig) agent(a asking, back *url.URL) *servicetest.Agent {
	require.Equal(r.t, "the-state", back.Query().Get("state"), back)
	ctx := context.WithValue(r.t.Context(), oauth2.HTTPClient, servicetest.HTTP)
	token, err := a.config.Exchange(ctx, back.Query().Get("code"), oauth2.VerifierOption(a.verifier))
	require.NoError(r.t, err)
	return servicetest.Connect(r.t, r.URL+"mcp", token.AccessToken)
}

func (r *rig) roster() []*pb.Commander {
	all, err := r.studio.Commanders.ListCommanders(r.t.Context(), &pb.ListCommandersRequest{Game: r.Game, Owner: owner})
	require.NoError(r.t, err)
	return all.GetCommanders()
}

// careful is a commander with nothing left at its default.
func careful(req *pb.CreateCommanderRequest) {
	req.Roles, req.Isolation = []string{"lead", "wing"}, true
	req.Settings = &pb.Settings{BotLevel: new("busy"), Scopes: &pb.Scopes{Granted: []string{"act"}}, Mandate: &pb.Mandate{
		Autonomy: "per_move", WhenAbsent: "hold", Directive: `{"stance":"bold","note":""}`, Limits: `{"largestAdd":7,"noFinishing":false,"avoid":[13,4]}`,
	}}
}
