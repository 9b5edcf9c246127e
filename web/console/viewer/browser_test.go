//go:build full

package viewer_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/chess"
	"github.com/seatline/seatline/examples/table"
	"github.com/seatline/seatline/examples/tag"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/operators"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/sdk/go/game"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

const marked = `<img src=x id=injected onerror=alert(1)>`

// markedTally has a debug view with markup in a key and a value.
type markedTally struct{ viewed }

type viewed interface {
	game.Adapter
	game.Viewer
	game.Observer
}

func (m markedTally) DebugView() any { return st.Args{marked: marked, "scores": m.ObserverView()} }

type operator struct {
	*webtest.Browser
	t *testing.T
	c *consoletest.Console
}

func (o operator) until(expression string) {
	o.t.Helper()
	st.Eventually(o.t, expression, func() bool { return webtest.Eval[bool](o.Browser, "Boolean("+expression+")") })
}

func (o operator) reads(selector, text string) {
	o.t.Helper()
	o.until(fmt.Sprintf("document.querySelector(%q)?.checkVisibility() && document.querySelector(%[1]q).textContent.includes(%q)", selector, text))
}

func (o operator) at(tick int64) {
	o.t.Helper()
	o.until(fmt.Sprintf(`document.getElementById("viewer").dataset.tick === "%d" && location.search.includes("tick=%[1]d")`, tick))
}

func (o operator) press(keys string) { webtest.Run(o.Browser, chromedp.KeyEvent(keys)) }

func (o operator) drawn() {
	o.t.Helper()
	o.until(`document.querySelector("#picture:not(.blank) iframe")?.height > 200 || !document.getElementById("renderer-error").hidden`)
	require.Empty(o.t, webtest.Eval[string](o.Browser, `document.getElementById("renderer-error").textContent`))
}

func TestInABrowser(t *testing.T) {
	c := consoletest.Start(t)
	o := operator{c.Browser(operators.Viewer), t, c}
	c.Studio.Promote(st.FullManifest())
	match := o.watchTally()
	o.scrubTally(match)
	o.drawExamples()
	assert.Empty(t, o.Errors())
	// These log the browser's refusals, so they come last.
	c.Game = st.GameID
	o.containRenderers(match)
}

func (o operator) watchTally() (page string) {
	ada := o.c.Studio.Commander("ada")
	played := o.c.Studio.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{ada.Seat("red", "lead")}})
	page = "sessions/" + played.ID()
	o.Go(o.c.URL(page + "/view?as=red/lead"))
	o.reads(`[data-state="waiting"]`, "Nothing has been delivered")
	agent := ada.Agent()
	agent.Begin()
	played.Until("some ticks", func(s *st.State) bool { return s.Tick > 3 })
	agent.OK("game_act", st.Add(5, 13))
	seen := agent.OK("game_observe", nil)
	o.reads("#now", fmt.Sprint("Delivered to its agent at tick ", seen.Get("observation.tick")))
	o.reads("#tree", "score 5")

	o.Follow(`[title="God view"]`)
	o.reads("#fallback", "no debug view, so this is its observer view")
	o.reads("#changes", "tick")
	o.Click("#freeze")
	frozen := o.Text("#now")
	o.Check()
	o.Shot("viewer-tree", webtest.Wide)
	assert.Equal(o.t, frozen, o.Text("#now"))
	o.Click("#freeze")

	o.Follow("#tab-replay")
	o.reads("#problem-text", "has no simulator now")
	simulate(o.t, o.c, st.GameID, st.FullVersion, game.Definition{Bot: st.FullDefinition.Bot, New: func(setup game.Setup) (game.Adapter, error) {
		made, err := st.FullDefinition.New(setup)
		return markedTally{made.(viewed)}, err
	}})
	// A request can come before the simulator listens.
	o.until(`document.getElementById("trouble").hidden ? document.getElementById("viewer").dataset.tick : document.getElementById("retry").click()`)
	o.at(0)
	o.until(`document.getElementById("slider").max > ` + webtest.Eval[string](o.Browser, `document.getElementById("slider").max`))

	o.Follow("#tab-view")
	o.reads("#now", "Tick")
	agent.OK("game_act", st.Finish())
	o.reads(`[data-state="ended"]`, "The match has ended")
	return page
}

func (o operator) scrubTally(page string) {
	id := strings.TrimPrefix(page, "sessions/")
	var added int64
	for _, entry := range o.c.Studio.Record(id) {
		if strings.Contains(entry, `"n":5`) {
			added, _ = strconv.ParseInt(entry[1:strings.Index(entry, ",")], 10, 64)
		}
	}
	last := o.c.Studio.Match(id).GetResult().GetTicks()
	o.Go(o.c.URL(page + "/view"))
	o.Follow("#to-replay")
	o.at(last)
	o.press(kb.Home + kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft)
	o.at(1)
	o.Type("#tick", fmt.Sprint(added, kb.Enter))
	o.at(added)
	o.reads("#changes", "scores.red 0 → 5")
	o.reads("#entries", `red/leadagent{"kind":"add","n":5}`)
	o.reads("#tree", marked+` "`+marked)
	assert.False(o.t, webtest.Eval[bool](o.Browser, `Boolean(document.getElementById("injected"))`))
	o.Check()

	o.Follow(`[title="Side red"]`)
	o.at(added)
	o.reads("#changes", "score 0 → 5")
	o.Mouse("#slider") // its middle
	o.until(fmt.Sprintf(`Math.abs(document.getElementById("viewer").dataset.tick - %d) < %d`, last/2, 2+last/20))
	o.Click(`[data-key="End"]`)
	o.Click(`[data-key="ArrowLeft"]`)
	o.at(last - 1)
	o.Click("#play")
	o.at(last)
	o.reads("#play", "Play")
}

// playOut has an example's bots play a whole match, and returns its page.
func (o operator) playOut(req *pb.CreateMatchRequest, version string, def game.Definition, role, level string, teams ...string) string {
	o.c.Game, req.Clock, req.Seed = req.GetGame(), "lockstep", new(int64(7))
	for _, team := range teams {
		req.Assignments = append(req.Assignments, &pb.Assignment{Team: team, Role: role, Kind: "bot", Settings: &pb.Settings{BotLevel: &level}})
	}
	match, err := o.c.Studio.CreateMatch(o.t.Context(), req, def)
	require.NoError(o.t, err)
	ctx, cancel := context.WithTimeout(o.t.Context(), 2*st.Patience)
	defer cancel()
	_, err = match.Run(ctx)
	require.NoError(o.t, err)
	simulate(o.t, o.c, req.GetGame(), version, def)
	return "sessions/" + match.ID()
}

func (o operator) drawExamples() {
	_, err := tag.Setup(o.t.Context(), o.c.Studio.Client)
	require.NoError(o.t, err)
	page := o.playOut(&pb.CreateMatchRequest{Game: tag.GameID, Options: `{"ticks":400}`}, tag.Version, tag.Definition, "player", "hard", "red", "blue")
	for name, as := range map[string]string{"god": "", "side": "red", "seat": "blue/player"} {
		o.Go(o.c.URL(page + "/replay?tick=250&as=" + as))
		o.drawn()
		o.press(kb.ArrowRight)
		o.at(251)
		o.Shot("viewer-tag-"+name, webtest.Wide)
	}
	o.Check()
	o.Shot("viewer-tag-narrow", webtest.Narrow)

	_, err = table.Open(o.t.Context(), o.c.Studio.Client, chess.Table("", ""), o.c.Service.Log)
	require.NoError(o.t, err)
	page = o.playOut(&pb.CreateMatchRequest{Game: chess.GameID}, chess.Version, chess.Definition, "player", "greedy", "white", "black")
	o.Go(o.c.URL(page + "/replay?tick=12"))
	o.drawn()
	o.reads("#changes", "fen")
	o.Shot("viewer-chess", webtest.Screen{Width: 1200, Height: 900, Scheme: "dark"})
	o.Follow(`[title="Seat black player"]`)
	o.drawn()
	o.Follow("#picture-off")
	o.at(12)
	assert.Zero(o.t, webtest.Eval[int](o.Browser, "frames.length"))
}
