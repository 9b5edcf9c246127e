package agentapi_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/agentapi"
	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestAStreamPlaysFromTheLobbyToTheEndAndOn(t *testing.T) {
	r := inFullLobby(t)
	p := r.program()
	assert.Nil(t, p.next("lobby").Get("seat"))
	p.act(1, 1)
	assert.Subset(t, p.next("error").Value, args{"id": 1.0, "error": "not_in_match"})
	match := r.playFull(r.ada.Seat("red", "lead"))
	assert.Equal(t, match.ID(), p.next("lobby").Get("match"))
	r.owner().tell("", "for the model")
	p.send(args{"type": "ready"})
	match.Do(func(s *servicetest.State) { s.Cells = 30_000 })
	for seen := p.next("observation"); seen.Get("observation.cells.29999") == nil; {
		seen = p.next("observation") // whole, though it would be several pages
	}
	match.Do(func(s *servicetest.State) { s.Cells = 0 })

	p.act(2, 5, 13)
	assert.Subset(t, p.next("acks").Value, args{"id": 2.0, "acks": []any{args{"ok": true}, args{"ok": false, "code": "game", "gameCode": "unlucky"}}})
	match.Do(func(s *servicetest.State) { s.Bell = true })
	for rung := false; !rung; {
		rung = strings.Contains(p.next("observation").Text, `"kind":"bell"`)
	}
	assert.Equal(t, "for the model", r.OK("game_observe", nil).Get("messages.0.text"))

	match.Win("red")
	assert.Subset(t, p.next("end").Value, args{"outcome": "win", "report": args{"score": 5.0}})
	second := r.playFull(r.ada.Seat("red", "lead"))
	assert.Equal(t, second.ID(), p.next("lobby").Get("match"))
	r.assign(second, botIn("lead"))
	assert.Equal(t, "unseated", p.next("lobby").Get("wake"))
}

func TestAStreamsActsKeepTheirOrderWithoutWaitingForAcks(t *testing.T) {
	r := inFullLobby(t)
	r.studio.Promote(servicetest.FullManifest(`"full"`, `"fast"`, `"intentsPerTick": 2`, `"intentsPerTick": 32`))
	match := r.playFull(r.ada.Seat("red", "lead"))
	r.Begin()
	p := r.program()
	var sent []int
	match.Do(func(*servicetest.State) { // the game can answer nothing meanwhile
		for n := 14; n < 14+64; n++ {
			p.act(n, n)
			sent = append(sent, n)
		}
		p.act(99, 99)
		assert.Subset(t, p.next("error").Value, args{"id": 99.0, "error": "busy"})
	})
	for _, n := range sent {
		assert.Subset(t, p.next("acks").Value, args{"id": float64(n), "acks": []any{args{"ok": true}}})
	}
	assert.Equal(t, sent, amounts(match))
}

func TestAStreamGetsEachTurnOnce(t *testing.T) {
	r := inFullLobby(t)
	match, p := r.playInTurns(), r.program()
	p.send(args{"type": "ready"})
	var decisions []float64
	for len(decisions) < 30 {
		if decision, isTurn := p.next("observation").Get("decision").(float64); isTurn {
			decisions = append(decisions, decision)
			p.send(args{"type": "act", "decision": decision, "intents": servicetest.Add(1)["intents"]})
		}
	}
	assert.Len(t, slices.Compact(slices.Clone(decisions)), 30)
	match.Until("every move is in", func(s *servicetest.State) bool { return len(s.Applied) == 30 })
}

func TestABadMessageCostsOnlyItself(t *testing.T) {
	r, match := inFullMatch(t)
	p := r.program()
	for text, code := range map[string]string{
		`secret`: "bad_message", `{"type":"secret"}`: "bad_message", `{"type":"act","secret":1}`: "bad_message",
		`{"type":"act"}`: "invalid", `{"type":"act","id":"secret","intents":[]}`: "invalid", `{"type":"act","intents":[1,2,3]}`: "invalid",
	} {
		require.NoError(t, p.Write(p.ctx, websocket.MessageText, []byte(text)))
		refusal := p.next("error")
		assert.Equal(t, code, refusal.Get("error"), text)
		assert.NotContains(t, refusal.Text, "secret")
	}
	p.act(1, 101, 7)
	assert.Equal(t, "range", p.next("acks").Get("acks.0.schemaCode"))
	assert.Equal(t, []int{7}, amounts(match))

	p.send(strings.Repeat("x", 64<<10))
	var err error
	for err == nil {
		_, _, err = p.Read(p.ctx)
	}
	assert.NoError(t, p.ctx.Err(), "one that is too large ends the stream")
}

func TestWhoMayOpenAStream(t *testing.T) {
	r := inFullLobby(t, bothRoles)
	url, auth := streamURL(r.ada)+"?role=lead", "Bearer "+r.ada.Token
	status := func(url string, headers ...string) int { _, status := dial(t, url, headers...); return status }
	assert.Equal(t, http.StatusUnauthorized, status(url, "Authorization", "Bearer "+r.studio.Key))
	assert.Equal(t, http.StatusUnauthorized, status(strings.Replace(url, "/tally/", "/other/", 1), "Authorization", auth))
	assert.Equal(t, http.StatusForbidden, status(url, "Authorization", auth, "Origin", "https://elsewhere.example"))
	assert.Equal(t, http.StatusForbidden, status(url, "Authorization", auth, "Host", "elsewhere.example"))

	opens := func(url string, first args) *program { p, _ := dial(t, url); p.send(first); return p }
	opens(url+"&token="+r.ada.Token, args{"type": "ready"}).endsWith("bad_token")
	opens(url, args{"type": "auth", "token": "wrong"}).endsWith("bad_token")
	opens(streamURL(r.ada), args{"type": "auth", "token": r.ada.Token}).endsWith("invalid")
	wing := args{"type": "auth", "token": r.studio.SignIn(r.ada, "wing").AccessToken}
	opens(url, wing).endsWith("forbidden")

	other := opens(streamURL(r.ada), wing)
	other.next("lobby")
	older := opens(url, args{"type": "auth", "token": r.ada.Token})
	older.next("lobby")
	opens(url, args{"type": "auth", "token": r.ada.Token}).next("lobby")
	older.endsWith("forbidden")
	other.send(args{"type": "ready"})
	assert.Equal(t, true, other.next("ready").Get("you.ready"), "each role has its own")

	r.studio.Promote(servicetest.Manifest())
	opens(url, args{"type": "auth", "token": r.ada.Token}).endsWith("mode_unavailable")
}

func TestWhatEndsAStream(t *testing.T) {
	r, match := inFullMatch(t)
	playing := func() *program { p := r.program(); p.next("observation"); return p }
	p := playing()
	r.update(&pb.UpdateCommanderRequest{Settings: scopes("act")})
	p.endsWith("out_of_scope")

	p = playing()
	rotated, err := r.studio.Commanders.RotateCommanderToken(t.Context(), &pb.RotateCommanderTokenRequest{Commander: r.ada.GetId()})
	require.NoError(t, err)
	p.act(1, 1)
	p.endsWith("bad_token")
	assert.Empty(t, match.Applied())

	r.ada.Token = rotated.GetToken()
	p = playing()
	r.API.Stop()
	p.endsWith("busy")
}

func TestASlowReaderSkipsObservationsAndIsAtLastDropped(t *testing.T) {
	r, match := inFullMatch(t)
	p := r.program()
	sleep := func(d time.Duration) (until float64) {
		match.Do(func(s *servicetest.State) { until = float64(s.Tick) + 20*d.Seconds() })
		match.Until("the time has passed", func(s *servicetest.State) bool { return float64(s.Tick) >= until })
		return until
	}
	tick, read := p.next("observation").Get("tick").(float64), 0.0
	first := tick
	for woke := sleep(3500 * time.Millisecond); tick < woke; read++ {
		tick = p.next("observation").Get("tick").(float64)
	}
	assert.Less(t, read, tick-first-15, "ticks were skipped")

	sleep(agentapi.DropAfter + 2*time.Second)
	var err error
	for err == nil {
		_, _, err = p.Read(p.ctx)
	}
	assert.NoError(t, p.ctx.Err())
}
