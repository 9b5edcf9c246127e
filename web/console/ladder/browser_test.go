//go:build full

package ladder_test

import (
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ladders/ladderstest"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/operators"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

// season is duels in which the earlier entrant is the stronger.
func season(entrants []string) (matches []ladderstest.Match) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 90 {
		pair, sign := random.Perm(len(entrants)), " > "
		a, b := pair[0], pair[1]
		if luck := float64(b-a) + 3*random.NormFloat64(); luck < -0.4 {
			a, b = b, a
		} else if luck < 0.4 {
			sign = " = "
		}
		away := random.Int64N(int64(1 + a*a))
		matches = append(matches, played(entrants[a]+sign+entrants[b]).Drove(0, entry.Ticks{Live: 40, Policy: 60 - away, Bot: away}))
	}
	return matches
}

func TestInABrowser(t *testing.T) {
	r := start(t)
	b := r.Browser(operators.Admin)
	look := func(name string) {
		b.Check()
		b.Shot(name+"-narrow", webtest.Narrow)
		b.Shot(name, webtest.Screen{Width: 1360, Height: 760, Scheme: "light"})
	}
	b.Go(r.URL("ladder"))
	b.WaitFor(".empty")

	var entrants []string
	for _, name := range []string{"ambusher", "chaser", "cornerer", "wall-hugger", "zigzag", "random-walk", "sleeper"} {
		entrants = append(entrants, r.commander(name))
	}
	entrants[2] = r.published(entrants[2])
	r.add(season(entrants)...)
	b.WaitFor("#rung-" + entrants[0]) // with no reload
	st.Eventually(t, "the log is counted", func() bool {
		return !webtest.Eval[bool](b, `document.body.textContent.includes("Counting the log")`)
	})
	look("ladder")

	b.Follow("#rung-" + entrants[2] + " .entrant")
	assert.Equal(t, "cornerer v3", b.Text("h1"))
	look("ladder-record")

	b.Go(r.URL("ladder/log"))
	look("ladder-log")
	b.Follow("#open-179")
	look("ladder-row")
	b.Type("#pool", "cup")
	b.Type("#reason", "wrong-pool")
	require.Equal(t, http.StatusOK, consoletest.Confirm(b, "#amend"))
	assert.Equal(t, "Row 180", b.Text("h1"))
	assert.Contains(t, b.Text("#verdict"), "rated in cup")
	b.Go(r.URL("ladder?pool=cup&system=elo"))
	b.WaitFor("#rungs tbody tr:nth-child(2):last-child")

	b.Follow("#tab-keys")
	require.Equal(t, http.StatusOK, consoletest.Confirm(b, "#rotate"))
	b.WaitFor("#keys tbody tr:nth-child(2)")
	b.Click("#verify")
	assert.Contains(t, b.Text("#verify-result.good"), "Matches: 90. Amendments: 1.")
	look("ladder-keys")

	r.asSuperuser(`UPDATE log_rows SET body = replace(body, '"weight":1', '"weight":2') WHERE position = 7`)
	b.Click("#verify")
	assert.Contains(t, b.Text("#verify-result.bad"), "row 7:")
	assert.Empty(t, b.Errors())
}
