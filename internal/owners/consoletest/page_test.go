//go:build full

package consoletest

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

type args = servicetest.Args

// page is a game's page with the panel mounted, closed, and given an owner token.
type page struct {
	*webtest.Browser
	t      *testing.T
	api    string
	studio *servicetest.Studio
}

func open(t *testing.T) *page {
	built := t.TempDir()
	output, err := exec.CommandContext(t.Context(), "../../../tools/node_modules/.bin/tsc", "-p", "../../../sdk/ts/console", "--outDir", built).CombinedOutput()
	require.NoError(t, err, "%s", output)

	s := servicetest.Start(t)
	files := http.NewServeMux()
	files.Handle("/", http.FileServer(http.Dir("testdata")))
	files.Handle("/built/", http.StripPrefix("/built", http.FileServer(http.Dir(built))))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self' "+s.API.URL+"; img-src data:; require-trusted-types-for 'script'")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)

	p := &page{Browser: webtest.Open(t), t: t, api: s.API.URL, studio: s.Studio("acme")}
	t.Cleanup(func() { assert.Empty(t, p.Errors()) })
	p.Go(site.URL)
	p.do("game.token = %s", p.ownerToken(servicetest.Owner))
	p.mount(args{})
	return p
}

func (p *page) ownerToken(owner string) string {
	body, err := json.Marshal(args{"game": servicetest.GameID, "owner": owner})
	require.NoError(p.t, err)
	req, err := http.NewRequestWithContext(p.t.Context(), http.MethodPost, p.api+"/seatline.v1.SignInService/CreateOwnerToken", bytes.NewReader(body))
	require.NoError(p.t, err)
	req.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + p.studio.Key}}
	res, err := servicetest.HTTP.Do(req)
	require.NoError(p.t, err)
	defer res.Body.Close()
	var answer map[string]string
	require.NoError(p.t, json.UnmarshalRead(res.Body, &answer))
	require.NotEmpty(p.t, answer["token"], answer)
	return answer["token"]
}

// eval awaits an expression, with each %s replaced by a value as JSON.
func eval[T any](p *page, expression string, values ...any) T {
	p.t.Helper()
	for _, value := range values {
		encoded, err := json.Marshal(value)
		require.NoError(p.t, err)
		expression = strings.Replace(expression, "%s", string(encoded), 1)
	}
	return webtest.Run(p.Browser, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

func (p *page) do(expression string, values ...any) {
	p.t.Helper()
	eval[bool](p, fmt.Sprintf("(async () => (await (%s), true))()", expression), values...)
}

func (p *page) mount(options args) { p.do("game.mount(%s, %s)", p.api, options) }

func (p *page) press(keys string, options ...chromedp.KeyOption) {
	webtest.Run(p.Browser, chromedp.KeyEvent(keys, options...))
}

func (p *page) isOpen() bool { return eval[bool](p, "game.panel.element.checkVisibility()") }

// focus names the element that has it.
func (p *page) focus() string {
	return eval[string](p, "document.activeElement.ariaLabel ?? document.activeElement.textContent")
}

// shows waits until the panel has all these texts, and returns its whole text.
func (p *page) shows(texts ...string) (shown string) {
	p.t.Helper()
	defer func() {
		if p.t.Failed() {
			p.t.Log("the panel shows:\n", shown)
		}
	}()
	for _, text := range texts {
		servicetest.Eventually(p.t, "the panel shows "+text, func() bool {
			shown = eval[string](p, "game.panel.element.innerText")
			return strings.Contains(shown, text)
		})
	}
	return shown
}

// seat starts a match with a commander as red lead, whose agent has deployed a policy and must ask before the next.
func (p *page) seat(name, policy string) (*servicetest.Game, *servicetest.Agent) {
	commander := p.studio.Commander(name)
	match, agent := p.studio.Play(commander.Seat("red", "lead")), commander.Agent()
	require.Equal(p.t, true, agent.OK("policy_deploy", args{"runtime": "js", "code": policy}).Get("ok"))
	agent.Begin()
	_, err := p.studio.Commanders.UpdateCommander(p.t.Context(), &pb.UpdateCommanderRequest{
		Commander: commander.GetId(), Settings: &pb.Settings{Mandate: &pb.Mandate{Autonomy: "supervised", Directive: `{"stance":"bold"}`}},
	})
	require.NoError(p.t, err)
	return match, agent
}

func (p *page) aim(match *servicetest.Game, team string) {
	p.do("game.target = %s", args{"match": match.ID(), "team": team, "role": "lead"})
}
