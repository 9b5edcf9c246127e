package dev

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

// author works on the folder that docs/hosted-games.md begins with, so that page cannot rot.
type author struct {
	t      *testing.T
	dir    string
	studio *servicetest.Studio
	demo   demo
	pages  *http.ServeMux
	stop   func() error

	mu  sync.Mutex
	out strings.Builder
}

func newAuthor(t *testing.T) *author {
	t.Parallel()
	a := &author{t: t, dir: t.TempDir(), studio: servicetest.Start(t).Studio("acme")}
	page, err := os.ReadFile("../../docs/hosted-games.md")
	require.NoError(t, err)
	for name, language := range map[string]string{"manifest.json": "json", "game.ts": "ts"} {
		a.save(name, string(regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)[1]))
	}
	return a
}

// save writes a new file and renames it over the old, as many editors do.
func (a *author) save(name, text string) {
	path := filepath.Join(a.dir, name)
	require.NoError(a.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(a.t, os.WriteFile(path+"~", []byte(text), 0o644))
	require.NoError(a.t, os.Rename(path+"~", path))
}

func (a *author) edit(name string, replacements ...string) {
	text, err := os.ReadFile(filepath.Join(a.dir, name))
	require.NoError(a.t, err)
	edited := strings.NewReplacer(replacements...).Replace(string(text))
	require.NotEqual(a.t, string(text), edited)
	a.save(name, edited)
}

func (a *author) start(folder Folder, host string) (err error) {
	folder.Files, folder.Out, a.pages = os.DirFS(a.dir), a, http.NewServeMux()
	parts := &stack{failed: func() {}}
	a.stop = sync.OnceValue(parts.stop)
	stop := a.stop
	a.t.Cleanup(func() { assert.NoError(a.t, stop()) })
	a.demo, err = folder.start(context.Background(), stage{client: a.studio.Client, origin: &url.URL{Scheme: "http", Host: host}, pages: a.pages, parts: parts})
	return err
}

func (a *author) play(folder Folder) *servicetest.Agent {
	require.NoError(a.t, a.start(folder, "127.0.0.1"))
	rotated, err := a.studio.Commanders.RotateCommanderToken(a.t.Context(), &pb.RotateCommanderTokenRequest{Commander: a.demo.commander})
	require.NoError(a.t, err)
	return servicetest.Connect(a.t, a.demo.info.MCPURL, rotated.GetToken())
}

func (a *author) Write(p []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.out.Write(p)
}

// told waits for some text on the terminal, and returns all that has come since it last did.
func (a *author) told(text string) (said string) {
	servicetest.Eventually(a.t, "the terminal says "+text, func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		if said = a.out.String(); !strings.Contains(said, text) {
			return false
		}
		a.out.Reset()
		return true
	})
	return said
}

func (a *author) shown(text string) (page string) {
	servicetest.Eventually(a.t, "the page shows "+text, func() bool {
		req, res := httptest.NewRequest(http.MethodGet, a.demo.info.WatchURL, nil), httptest.NewRecorder()
		req.RemoteAddr = "127.0.0.1:1"
		a.pages.ServeHTTP(res, req)
		page = res.Body.String()
		return strings.Contains(page, text)
	})
	return page
}

// seated waits until the commander sits in a match other than last.
func (a *author) seated(last *pb.Match) *pb.Match {
	var id string
	servicetest.Eventually(a.t, "another match is seated", func() bool {
		got, err := a.studio.Commanders.GetCommander(a.t.Context(), &pb.GetCommanderRequest{Commander: a.demo.commander})
		require.NoError(a.t, err)
		id = got.GetCommander().GetMatch()
		return id != "" && id != last.GetId()
	})
	return a.studio.Match(id)
}

func (a *author) quicken() { a.edit("manifest.json", `"tickRate": 2`, `"tickRate": 200`) }

func TestAMatchWaitsForTheAgentAndAnotherFollows(t *testing.T) {
	a := newAuthor(t)
	a.quicken()
	agent := a.play(Folder{})
	first := a.seated(nil)
	assert.Equal(t, "waiting", first.GetState())
	assert.Regexp(t, `^1\+[0-9a-f]{10}$`, first.GetVersion())
	a.shown("Waiting for the agent")

	agent.OK("game_ready", nil)
	a.told("A match ended at tick 60: west: loss, east: win")
	assert.Contains(t, a.shown("Report of west"), "<dt>lead</dt>")
	second := a.seated(first)
	assert.Equal(t, "waiting", second.GetState())
	require.NoError(t, a.stop())
	assert.Equal(t, "aborted", a.studio.Match(second.GetId()).GetResult().GetDisposition())
}

func TestASaveReloadsAndABrokenOneDoesNot(t *testing.T) {
	a := newAuthor(t)
	agent := a.play(Folder{})
	first := a.seated(nil)
	agent.Begin()

	a.edit("manifest.json", `"tickRate": 2`, `"tickRate": 0`, `["anchor"], "params"`, `["ankor"], "params"`)
	assert.Regexp(t, `(?s)tickRate.*intents.pull.roles`, a.told("Not reloaded, so version "+first.GetVersion()))
	a.edit("manifest.json", `"tickRate": 0`, `"tickRate": 2`, "ankor", "anchor")
	a.told("Reloaded: version " + first.GetVersion())
	a.edit("game.ts", "type Seat", `import { BREATH } from "./numbers"; type Seat`, "breath: 20", "breath: BREATH")
	a.told("game.ts:3:")
	a.shown("The last save was not loaded")
	assert.Equal(t, first.GetId(), a.seated(nil).GetId(), "the last good version plays on")

	a.save("numbers.ts", "export const BREATH = 77;")
	second := a.seated(first)
	assert.NotEqual(t, first.GetVersion(), second.GetVersion())
	assert.Equal(t, "aborted", a.studio.Match(first.GetId()).GetResult().GetDisposition())
	assert.NotContains(t, a.shown(strings.TrimPrefix(second.GetVersion(), "1+")), "was not loaded")
	agent.WaitFor("phase", "lobby")
	assert.GreaterOrEqual(t, agent.Begin().Get("observation.breath"), 77.0)

	a.save("skills/tips/SKILL.md", "---\nname: tips\ndescription: How to pull.\n---\nSteadily.")
	third := a.seated(second)
	assert.Contains(t, agent.OK("game_skill", servicetest.Args{"name": "tips", "path": "SKILL.md"}).Get("text"), "Steadily.")
	require.NoError(t, os.RemoveAll(filepath.Join(a.dir, "skills")))
	assert.Equal(t, second.GetVersion(), a.seated(third).GetVersion(), "the same content is the same version")

	a.edit("manifest.json", `"id": "tug"`, `"id": "war"`)
	a.told("restart seatline dev")
}

func TestAModuleThatFailsInPlayIsReportedWithItsLine(t *testing.T) {
	a := newAuthor(t)
	a.quicken()
	a.edit("game.ts", "tick++;", `if (++tick === 40) throw new Error("snapped");`)
	agent := a.play(Folder{})
	first := a.seated(nil)
	agent.OK("game_ready", nil)
	assert.Regexp(t, `(?s)interrupted.*game.ts:11:`, a.told("snapped"))
	a.shown("snapped")
	a.seated(first)
}

func TestAModuleThatCannotStartIsNotTriedUntilTheNextSave(t *testing.T) {
	a := newAuthor(t)
	a.edit("manifest.json", `"skills"`, `"matchOptions": {"t": "obj", "fields": {"wet": {"t": "opt", "item": {"t": "bool"}}}}, "skills"`)
	a.edit("game.ts", "createGame() {", `createGame({ options }) { if (options.wet) throw new Error("slipped");`)
	a.play(Folder{Options: `{"wet": true}`})
	assert.Equal(t, 1, strings.Count(a.told("failed before its first tick"), "slipped"))
	a.edit("game.ts", "options.wet", "options.dry")
	a.shown("Waiting for the agent")
	assert.Equal(t, "waiting", a.seated(nil).GetState())
}

func TestTheCommanderFollowsTheRoleAndOutlivesARun(t *testing.T) {
	a := newAuthor(t)
	a.edit("manifest.json", `["anchor"]`, `["anchor", "caller"]`, `{"anchor": "`, `{"caller": "Calls.", "anchor": "`)
	lineup := func(match *pb.Match) (seats []string) {
		for _, seat := range match.GetSeats() {
			seats = append(seats, seat.GetController()+" "+seat.GetSettings().GetBotLevel())
		}
		return seats
	}
	require.ErrorContains(t, a.start(Folder{Role: "cox", Bots: "wild"}, "127.0.0.1"), "only anchor, caller\n--bots")
	require.ErrorContains(t, a.start(Folder{Clock: "sundial"}, "127.0.0.1"), "clock")
	a.play(Folder{})
	assert.Equal(t, []string{"agent easy", "bot hard", "bot hard", "bot hard"}, lineup(a.seated(nil)))
	require.NoError(t, a.stop())

	commander := a.demo.commander
	left, err := a.studio.Matches.CreateMatch(t.Context(), &pb.CreateMatchRequest{Game: "tug", Hosted: true, Assignments: []*pb.Assignment{
		{Team: "east", Role: "anchor", Kind: "agent", Owner: demoOwner, Commander: commander},
	}})
	require.NoError(t, err)
	agent := a.play(Folder{Role: "caller", Bots: "easy", Clock: "lockstep"})
	assert.Equal(t, commander, a.demo.commander)
	match := a.seated(left.GetMatch())
	assert.Equal(t, []string{"bot easy", "agent easy", "bot easy", "bot easy"}, lineup(match))
	assert.Equal(t, "lockstep", match.GetClock())
	assert.Equal(t, "caller", agent.OK("game_briefing", nil).Get("seat.role"))
}

func TestThePageStaysOnLoopbackWhenTheServiceDoesNot(t *testing.T) {
	a := newAuthor(t)
	require.NoError(t, a.start(Folder{}, "192.0.2.1:8787")) // only a name: nothing listens or dials there
	require.Contains(t, a.demo.info.WatchURL, "http://127.0.0.1:")
	res, err := servicetest.HTTP.Get(a.demo.info.WatchURL)
	require.NoError(t, err)
	defer res.Body.Close()
	page, err := io.ReadAll(res.Body)
	require.NoError(t, err)
	assert.Contains(t, string(page), "<h1>Tug</h1>")
}
