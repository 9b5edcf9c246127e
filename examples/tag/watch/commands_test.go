package watch_test

import (
	"bufio"
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag/watch"
)

// obliging counts the commands that reach the game.
type obliging struct{ atomic.Int32 }

func (o *obliging) Start(context.Context) error                      { o.Add(1); return nil }
func (o *obliging) Play(ctx context.Context, _ jsontext.Value) error { return o.Start(ctx) }
func (o *obliging) SetMode(ctx context.Context, _ watch.Mode) error  { return o.Start(ctx) }
func (o *obliging) Reseat(ctx context.Context, _ bool) error         { return o.Start(ctx) }

// post calls the handler directly, so nothing leaves the process.
func post(page *watch.Page, body string, edits ...func(*http.Request)) int {
	req, res := httptest.NewRequest(http.MethodPost, "http://localhost:8787/do", strings.NewReader(body)), httptest.NewRecorder()
	req.RemoteAddr = "127.0.0.1:5000"
	req.Header.Set("Origin", "http://localhost:8787")
	for _, edit := range edits {
		edit(req)
	}
	page.ServeHTTP(res, req)
	return res.Code
}

func TestCommandsComeOnlyFromThePageOnThisMachine(t *testing.T) {
	game := &obliging{}
	page := watch.New(game)
	const start = `{"do":"start"}`
	for name, edit := range map[string]func(*http.Request){
		"another origin":  func(r *http.Request) { r.Header.Set("Origin", "http://localhost:9999") },
		"another site":    func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "cross-site") },
		"another machine": func(r *http.Request) { r.RemoteAddr = "192.0.2.1:5000" },
		"a rebound name":  func(r *http.Request) { r.Host = "site.example"; r.Header.Set("Origin", "http://site.example") },
	} {
		assert.Equal(t, http.StatusForbidden, post(page, start, edit), name)
	}
	assert.Equal(t, http.StatusBadRequest, post(page, `{"do":"play","intent":"`+strings.Repeat("a", 1024)+`"}`))
	assert.Equal(t, http.StatusBadRequest, post(page, `do=start`))
	assert.Equal(t, http.StatusUnprocessableEntity, post(page, `{"do":"mode","mode":"god"}`))
	assert.Zero(t, game.Load())
	assert.Equal(t, http.StatusNoContent, post(page, start))
	assert.EqualValues(t, 1, game.Load())

	for _, body := range []string{start, `{"do":"play","intent":{}}`} {
		require.Equal(t, http.StatusNoContent, post(page, body), "each has its own allowance")
		status := http.StatusNoContent
		for i := 0; i < 1000 && status == http.StatusNoContent; i++ {
			status = post(page, body)
		}
		assert.Equal(t, http.StatusTooManyRequests, status)
	}
}

func TestTheFogIsLaidByTheServerAndLiftingItClosesTheSeat(t *testing.T) {
	page, url := serve(t)
	show := func(match int, inBlue string) {
		side := func(team, controller string, x int) watch.Side {
			return watch.Side{Team: team, Sight: []string{"o"}, Signals: []watch.Signal{{ID: "sg_1"}}, Pieces: []watch.Piece{{
				Seat: watch.Seat{Controller: controller}, Known: watch.Point{X: 1},
				Motion: watch.Motion{Point: watch.Point{X: x}, Goal: &watch.Point{}},
			}}}
		}
		page.Show(watch.Scene{Match: match, Tick: 1, Sides: []watch.Side{side("red", "agent", 5), side("blue", inBlue, 9)}})
	}
	// seen is each side's x, and how many of its secrets came with it.
	seen := func() (all []int) {
		res, err := http.Get(url + "events")
		require.NoError(t, err)
		defer res.Body.Close()
		lines := bufio.NewScanner(res.Body)
		for !strings.HasPrefix(lines.Text(), "data: ") {
			require.True(t, lines.Scan())
		}
		var state struct {
			Scene watch.Scene `json:"scene"`
		}
		require.NoError(t, json.Unmarshal(lines.Bytes()[len("data: "):], &state))
		for _, side := range state.Scene.Sides {
			secrets := len(side.Sight) + len(side.Signals)
			if side.Pieces[0].Goal != nil {
				secrets++
			}
			all = append(all, side.Pieces[0].X, secrets)
		}
		return all
	}
	show(1, "bot")
	assert.Equal(t, []int{5, 3, 1, 0}, seen())
	assert.Equal(t, http.StatusNoContent, post(page, `{"do":"take"}`))

	post(page, `{"do":"fog","lifted":true}`)
	assert.Equal(t, []int{5, 3, 9, 3}, seen())
	show(1, "human")
	assert.Equal(t, []int{1, 0, 9, 3}, seen(), "a human who plays has their side's fog")
	post(page, `{"do":"fog","lifted":false}`)
	assert.Equal(t, http.StatusUnprocessableEntity, post(page, `{"do":"take"}`))

	show(2, "bot")
	assert.Equal(t, http.StatusNoContent, post(page, `{"do":"take"}`))
}
