//go:build full && unix

package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

type args = servicetest.Args

// caller is an MCP client. OK fails the test on a tool error.
type caller interface {
	OK(tool string, arguments any) servicetest.Result
}

func (i invitation) connect(t *testing.T) *servicetest.Agent {
	t.Helper()
	return servicetest.Connect(t, i.MCPURL, i.CommanderToken)
}

func deployPolicy(t *testing.T, agent caller, code string) {
	t.Helper()
	deployed := agent.OK("policy_deploy", args{"runtime": "js", "code": code})
	require.Equal(t, true, deployed.Get("ok"), deployed.Text)
}

// awaitEnd returns the wait that tells of the match's outcome.
func awaitEnd(t *testing.T, agent caller) (news servicetest.Result) {
	t.Helper()
	until(t, "the match ends", func() bool {
		news = agent.OK("game_wait", args{"seconds": 10})
		return news.Get("outcome") != nil && news.Get("outcome") != "running"
	})
	require.Contains(t, []any{"win", "loss", "draw"}, news.Get("outcome"), news.Text)
	return news
}

// number reads a count from a result.
func number(t *testing.T, r servicetest.Result, path string) int {
	t.Helper()
	n, ok := r.Get(path).(float64)
	require.True(t, ok, "no %s in %s", path, r.Text)
	return int(n)
}

// stampPolicy writes the tick that it saw into each intent, so no two are alike and the record shows their lag.
const stampPolicy = `function think({tick}) {
	return [{kind: "route", stops: [{x: tick % 25, y: 0}, {x: Math.floor(tick / 25) % 25, y: 0}, {x: Math.floor(tick / 625) % 25, y: 0}]}];
}`

// requireStampsInOrder checks that no intent of stampPolicy came twice or out of turn, and returns their lags in ticks.
func requireStampsInOrder(t *testing.T, r record) (lags []int) {
	t.Helper()
	last := -1
	for _, e := range r.from("policy") {
		var route struct{ Stops [3]struct{ X int } }
		decode(t, []byte(e.data), &route)
		decided := route.Stops[0].X + 25*route.Stops[1].X + 625*route.Stops[2].X
		require.Greater(t, decided, last, "the intent applied at tick %d", e.tick)
		last, lags = decided, append(lags, e.tick-decided)
	}
	require.NotEmpty(t, lags, "the policy never acted")
	return lags
}

func logPace(t *testing.T, ticks int, took time.Duration, lags []int) {
	t.Helper()
	slices.Sort(lags)
	t.Logf("%.1f ticks a second; the policy acted on %d of %d ticks, %d ticks late (median; at most %d)",
		float64(ticks)/took.Seconds(), len(lags), ticks, lags[len(lags)/2], slices.Max(lags))
}
