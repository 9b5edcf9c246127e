//go:build full

package tag

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/webtest"
)

// tab is the page of a host, in Chromium.
type tab struct {
	*webtest.Browser
	t *testing.T
}

func (b tab) shows(selector, text string) {
	b.t.Helper()
	servicetest.Eventually(b.t, selector+" shows "+text, func() bool {
		return strings.Contains(webtest.Eval[string](b.Browser, fmt.Sprintf(`document.querySelector(%q).innerText`, selector)), text)
	})
}

func (b tab) key(code string, events ...input.DispatchKeyEventType) {
	for _, event := range events {
		webtest.Call(b.Browser, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: event, Code: code})
	}
}

func (b tab) tap(code string) { b.key(code, "keyDown", "keyUp") }

func (b tab) shots(name string) {
	b.Shot(name+"-narrow-dark", webtest.Narrow)
	b.Shot(name+"-wide-light", webtest.Wide)
}

func TestAPersonPlaysBesideAnAgent(t *testing.T) {
	h := hosted(t, HostConfig{Ticks: 72_000, Opponent: "easy"})
	server := httptest.NewServer(http.StripPrefix("/watch", h.Handler()))
	t.Cleanup(server.Close)
	b, agent, studio := tab{webtest.Open(t), t}, h.agent, h.studio.Client
	const markup = `<img src=x>`
	profile := func(name, harness, model string) {
		_, err := studio.Commanders.UpdateCommander(t.Context(), &pb.UpdateCommanderRequest{
			Commander: h.cfg.Commander, Name: &name, Metadata: &pb.CommanderMetadata{Harness: harness, Model: model},
		})
		require.NoError(t, err)
	}
	sees := func(what string, holds func(servicetest.Result) bool) {
		t.Helper()
		servicetest.Eventually(t, what, func() bool { return holds(agent.Call("game_observe", args{})) })
	}
	is := func(path string, value any) func(servicetest.Result) bool {
		return func(r servicetest.Result) bool { return r.Get("observation."+path) == value }
	}
	act := func(intent args) {
		result := agent.OK("game_act", args{"intents": []args{intent}})
		require.Equal(t, true, result.Get("acks.0.ok"), result.Text)
	}

	b.Go(server.URL + "/watch/")
	b.shows("#notice", "Waiting for the agent")
	b.shots("waiting")
	assert.Contains(t, webtest.Eval[string](b.Browser, `document.getElementById("player-page").href`), "/g/acme.test/tag/")
	b.Click(`[data-mode="beside"]`)
	b.shows("#red-seats", "You")

	t.Log("a pause says who, why and since when; names stay text")
	profile(markup, markup, markup)
	match := h.open(t)
	_, err := studio.Matches.UpdateSeat(t.Context(), &pb.UpdateSeatRequest{
		Match: match, Seat: &pb.Seat{Team: "red", Role: "player"}, Settings: &pb.Settings{Mandate: &pb.Mandate{WhenAbsent: "pause"}},
	})
	require.NoError(t, err)
	b.Click("#start")
	b.shows("#notice", "Paused by "+markup)
	assert.Regexp(t, `Its agent is away\. The match has stood still since \d+:\d\d`, b.Text("#notice"))
	b.shows("#red-seats", "AI · held")
	b.shows("#red-seats", markup+" (self-reported)")
	assert.Zero(t, webtest.Eval[int](b.Browser, "document.images.length"))
	profile("Demo", "Go MCP client", "a script")
	b.shows("#notice", "Paused by Demo")
	b.shots("paused")

	t.Log("keys and the pad move the partner, along the edge that has no walls")
	sees("the match goes on", is("mate.y", 11.0))
	b.shows("#red-seats", "AI · live")
	b.key("ArrowDown", "keyDown")
	sees("the partner is in the corner", is("mate.y", 14.0))
	b.key("ArrowDown", "keyUp")
	b.key("KeyD", "keyDown")
	sees("the partner goes right", func(r servicetest.Result) bool { return r.Get("observation.mate.x").(float64) > 1 })
	b.key("KeyD", "keyUp")
	b.Shot("pad", webtest.Narrow)
	b.Click(`#pad [data-key="ArrowLeft"]`)
	b.Click(`#pad [data-key="Space"]`)
	b.Shot("pad", webtest.Wide)

	t.Log("a signal goes each way")
	b.tap("Digit2")
	sees("the agent is asked", is("signals.inbox.0.kind", "prize"))
	act(args{"kind": "signal_update", "id": "sg_1", "update": "ack"})
	b.shows("#signals", "on it")
	act(args{"kind": "route", "stops": []args{{"x": 12, "y": 0}, {"x": 0, "y": 0}}})
	act(args{"kind": "signal", "signal": args{"kind": "meet", "x": 8, "y": 0, "to": "partner"}})
	b.shows("#signals", "Demo: Come here")
	b.tap("KeyY")
	sees("the agent is answered", is("signals.sent.0.state", "working"))
	b.shots("beside")

	t.Log("the seat goes over and back")
	b.Click("#take")
	b.shows("#red-seats", "easy bot")
	assert.NotContains(t, b.Text("#red-seats"), "AI ·")
	assert.Equal(t, "not_in_match", agent.Call("game_act", args{"intents": []args{{"kind": "stop"}}}).Code)
	b.tap("KeyW")
	b.Click("#hand-back")
	b.shows("#red-seats", "You")
	b.shows("#red-seats", "AI ·")
	act(args{"kind": "stop"})
	for _, entry := range []string{
		`"red","partner","intent",{"kind":"dash"},"owner"`,
		`"red","partner","intent",{"kind":"steer","dx":-1,"dy":0},"owner"`,
		`"red","partner","intent",{"kind":"steer","dx":0,"dy":0},"owner"`,
		`"red","player","intent",{"kind":"steer","dx":0,"dy":-1},"owner"`,
		`"red","player","intent",{"kind":"stop"},"agent"`,
	} {
		servicetest.Eventually(t, "the record has "+entry, func() bool { return strings.Contains(strings.Join(h.studio.Record(match), ""), entry) })
	}

	t.Log("whoever lifts the fog cannot take the seat")
	b.Click(`[data-mode="watch"]`)
	b.shows("#goal", "You see what the agent sees")
	agent.Begin()
	b.Click("#fog")
	b.shows("#goal", "No coaching")
	b.WaitFor("#take:disabled")
	b.Shot("lifted-narrow-light", webtest.Screen{Width: 340, Height: 700, Scheme: "light"})
	assert.Empty(t, b.Errors())

	h.page.Close()
	b.shows("#notice", "The game is not answering")
}
