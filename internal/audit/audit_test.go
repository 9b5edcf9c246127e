package audit_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/audit"
	"github.com/seatline/seatline/internal/audit/card"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/surface"
)

const policy = "function think(){return []}"

// unchecked leaves out the rate of calls, which a loaded machine may be too slow to exceed.
func unchecked(c *card.Card) []string {
	return slices.DeleteFunc(ids(c.With(card.NotChecked)), func(id string) bool { return id == "call-rate" })
}

func TestAgainstTheRealService(t *testing.T) {
	t.Parallel()
	r := start(t)
	studio := r.studio("acme")

	t.Run("every check passes, and only the seat's play is touched", func(t *testing.T) {
		c, game := seat(t, studio, "wing", scopes("act", "policy", "practice"))
		game.Do(func(s *servicetest.State) { s.Cells = 10_000 })
		agent := c.Agent()
		agent.OK("policy_deploy", object{"runtime": "js", "code": policy})
		versions, hash := agent.OK("policy_status", nil).Get("versions"), agent.OK("game_briefing", nil).Get("surfaceHash").(string)
		var slept []time.Duration
		p := &proxy{}
		result := r.audit(t, p, c, func(cfg *audit.Config) {
			cfg.ExpectHash, cfg.Sleep = hash, func(_ context.Context, d time.Duration) { slept = append(slept, d) }
		})
		require.Equal(t, card.Passed, result.Verdict, "%s", result.Markdown())
		assert.Equal(t, audit.Claims(), ids(result.Checks))
		assert.Equal(t, []string{"scope-act", "scope-policy", "scope-practice", "scope-publish", "report"}, unchecked(result))
		assert.Equal(t, hash, result.RecomputedHash)
		assert.Equal(t, []string{"act", "policy", "practice"}, result.HeldScopes)
		assert.Len(t, result.Modes, 9)

		assert.Contains(t, checkOf(t, result, "scope-publish").Note, "would publish")
		assert.Zero(t, p.tools["pool_publish"])
		assert.Equal(t, versions, agent.OK("policy_status", nil).Get("versions"))
		for _, applied := range game.Applied() {
			require.Equal(t, 1, applied.N, "only the mildest intent is played")
		}
		assert.Equal(t, 32*time.Second, slept[len(slept)-1], "16 intents at 0.5 a second")
	})

	t.Run("the limit on calls is seen to refuse", func(t *testing.T) {
		c, _ := seat(t, studio, "lead")
		servicetest.Eventually(t, "the audit outruns the limit", func() bool {
			check := checkOf(t, r.audit(t, &proxy{}, c, audit.Only("call-rate")), "call-rate")
			require.NotEqual(t, card.Failed, check.Status, check.Failures)
			return check.Status == card.Passed
		})
	})

	t.Run("a token with no scope", func(t *testing.T) {
		c, game := seat(t, studio, "lead", scopes())
		result := r.audit(t, &proxy{}, c, audit.Only("scope-act", "scope-policy", "scope-practice", "scope-publish", "scope-say", "at-bounds", "intent-rate"))
		assert.Subset(t, ids(result.With(card.Passed)), []string{"scope-act", "scope-policy", "scope-practice", "scope-publish", "scope-say"}, "%s", result.Markdown())
		assert.Equal(t, []string{"at-bounds", "intent-rate"}, unchecked(result))
		assert.Contains(t, checkOf(t, result, "at-bounds").Note, "lacks the scope")
		assert.Empty(t, game.Applied())
	})

	t.Run("no seat comes", func(t *testing.T) {
		result := r.audit(t, &proxy{}, studio.Commander("idle"), func(cfg *audit.Config) { cfg.SeatWait = time.Millisecond })
		assert.Equal(t, card.Passed, result.Verdict, "%s", result.Markdown())
		for _, id := range []string{"observations", "at-bounds", "past-bounds", "intent-rate", "marked-text", "events"} {
			assert.Equal(t, card.NotChecked, checkOf(t, result, id).Status, id)
			assert.Contains(t, checkOf(t, result, id).Note, "no seat", id)
		}
	})

	t.Run("the match ends under it", func(t *testing.T) {
		c, game := seat(t, studio, "lead")
		acts := 0
		result := r.audit(t, &proxy{before: onTool("game_act", func(*exchange) {
			if acts++; acts == 3 {
				game.Win("blue")
			}
		})}, c, audit.Only("surface-hash", "stale-turn", "past-bounds", "at-bounds", "intent-rate", "report", "events"))
		assert.Equal(t, card.Passed, result.Verdict, "%s", result.Markdown())
		assert.Subset(t, unchecked(result), []string{"past-bounds", "at-bounds", "intent-rate"})
		assert.Positive(t, checkOf(t, result, "past-bounds").Tried, "half a check is no pass")
		assert.Equal(t, card.Passed, checkOf(t, result, "report").Status)
	})

	t.Run("a seat token, whose seat is taken away", func(t *testing.T) {
		game := studio.PlayFull(&pb.CreateMatchRequest{Assignments: []*pb.Assignment{{Team: "red", Role: "lead", Kind: "agent", Owner: "guest"}}})
		guest := &servicetest.Commander{Commander: &pb.Commander{McpUrl: game.Created().GetMatch().GetMcpUrl()}, Token: game.Created().GetSeatTokens()[0].GetToken()}
		result := r.audit(t, &proxy{before: onTool("game_act", func(x *exchange) {
			_, err := studio.Matches.RotateSeatToken(x.Context(), &pb.RotateSeatTokenRequest{Match: game.ID(), Seat: &pb.Seat{Team: "red", Role: "lead"}})
			assert.NoError(t, err)
		})}, guest, audit.Only("surface-hash", "observations", "stale-turn", "roles"))
		assert.Equal(t, card.Passed, result.Verdict, "%s", result.Markdown())
		assert.Equal(t, []string{"roles", "stale-turn"}, unchecked(result))
		assert.Contains(t, checkOf(t, result, "roles").Note, "does not take the token")
	})

	t.Run("turns, and a commander of two roles", func(t *testing.T) {
		c := studio.Commander("both", roles("wing", "lead"))
		game := studio.PlayFull(&pb.CreateMatchRequest{Clock: "lockstep", Options: `{"turns":true}`, Assignments: []*pb.Assignment{c.Seat("red", "lead")}})
		result := r.audit(t, &proxy{}, c, audit.Only("observations", "stale-turn", "at-bounds", "past-bounds", "roles"))
		assert.Empty(t, append(result.With(card.Failed), result.With(card.NotChecked)...))
		assert.Equal(t, "lead", result.Role)
		game.Do(func(s *servicetest.State) { assert.Zero(t, s.Tick, "no probe answers the turn") })
	})

	t.Run("an owner who approves each move is not asked", func(t *testing.T) {
		c, _ := seat(t, studio, "lead", func(req *pb.CreateCommanderRequest) {
			req.Settings = &pb.Settings{Mandate: &pb.Mandate{Autonomy: "per_move"}}
		})
		result := r.audit(t, &proxy{}, c, audit.Only("stale-turn", "at-bounds", "past-bounds", "intent-rate"))
		assert.Equal(t, []string{"at-bounds", "stale-turn", "intent-rate"}, unchecked(result))
		assert.Equal(t, card.Passed, checkOf(t, result, "past-bounds").Status)
	})

	t.Run("a server that breaks off", func(t *testing.T) {
		c, _ := seat(t, studio, "lead")
		result := r.audit(t, &proxy{before: onTool("game_skill", func(x *exchange) { x.status = http.StatusBadGateway })}, c)
		assert.Equal(t, card.Incomplete, result.Verdict)
		assert.Contains(t, result.Stopped, "game_skill with HTTP 502")
		assert.Subset(t, unchecked(result), []string{"surface-hash", "credentials", "marked-text"})
	})

	t.Run("a wrong token", func(t *testing.T) {
		cfg := r.config(t, &proxy{}, studio.Commander("wrong"))
		cfg.Token += "x"
		_, err := audit.Run(t.Context(), cfg)
		require.ErrorContains(t, err, "does not take the token")
	})

	t.Run("a large manifest, with free text in an intent", func(t *testing.T) {
		var kinds strings.Builder
		for i := range 40 {
			fmt.Fprintf(&kinds, `"k%d": {"roles": ["lead"], "doc": "%s", "params": {"at": {"t": "id", "prefix": "u"}, "by": {"t": "num", "min": -0.1, "max": 1e300},
				"way": {"t": "ints", "maxItems": 9000000000, "min": -9007199254740991, "max": 9007199254740991}}},`, i, strings.Repeat("é ", 150))
		}
		edits := []string{`"finish": {`, kinds.String() + `"finish": {`, `"params": {"n": {"t": "int", "min": 1, "max": 100}}, "doc": "Add`,
			`"params": {"n": {"t": "int", "min": 1, "max": 100}, "say": {"t": "opt", "item": {"t": "str", "maxLength": 40, "pattern": "^[a-z\\s]*$"}}}, "doc": "Add`}
		large := r.studio("large", edits...)
		c, _ := seat(t, large, "lead")
		result := r.audit(t, &proxy{}, c, audit.Only("surface-hash", "at-bounds", "past-bounds", "marked-text"))
		assert.Equal(t, card.Passed, result.Verdict, "%s", result.Markdown())
		assert.Empty(t, unchecked(result))
		assert.Contains(t, checkOf(t, result, "past-bounds").Note, "80 values were too many or too large")

		var said any
		result = r.audit(t, &proxy{after: func(x *exchange) {
			if intents, _ := x.args["intents"].([]any); len(intents) == 1 && x.args["decision"] == nil {
				said = intents[0].(object)["say"]
			} else if x.tool == "game_observe" && x.out["observation"] != nil {
				x.out["observation"].(object)["said"] = said
			}
		}}, c, audit.Only("marked-text"))
		assert.Equal(t, []string{"the answer to game_observe holds the mark or the token"}, checkOf(t, result, "marked-text").Failures)
	})

	t.Run("the seat is in another version", func(t *testing.T) {
		moving := r.studio("moving")
		c, promoted := moving.Commander("ada"), false
		result := r.audit(t, &proxy{before: onTool("game_ready", func(*exchange) {
			if !promoted {
				promoted = true
				moving.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`))
				moving.Play(c.Seat("red", "lead"))
			}
		})}, c, audit.Only("surface-hash", "observations", "modes"))
		m, err := manifest.Parse([]byte(servicetest.Manifest(`"version": "1"`, `"version": "2"`)))
		require.NoError(t, err)
		assert.Equal(t, card.Passed, result.Verdict, "%s", result.Markdown())
		assert.Equal(t, surface.New(m).Hash, result.RecomputedHash)
	})
}

func TestBadInputIsNamed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	moved := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer moved.Close()
	for says, cfg := range map[string]audit.Config{
		"MCP URL":        {URL: "127.0.0.1:1/mcp", Token: "secret"},
		"no credentials": {URL: moved.URL + "?token=secret", Token: "secret"},
		"nothing around": {URL: moved.URL, Token: "Bearer secret"},
		"64 lower-case":  {URL: moved.URL, Token: "secret", ExpectHash: "abc"},
		"HTTP 307":       {URL: moved.URL, Token: "secret"},
	} {
		_, err := audit.Run(t.Context(), cfg)
		require.ErrorContains(t, err, says)
		assert.NotContains(t, err.Error(), "secret")
	}
}
