package watch_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag/watch"
)

// serve mounts a page under /watch/, as seatline dev does.
func serve(t *testing.T) (*watch.Page, string) {
	page := watch.New(&obliging{})
	server := httptest.NewServer(http.StripPrefix("/watch", page))
	t.Cleanup(server.Close)
	t.Cleanup(page.Close)
	return page, server.URL + "/watch/"
}

func TestFilesAreServedUnderAStrictPolicy(t *testing.T) {
	_, url := serve(t)
	for path, status := range map[string]int{"": 200, "static/watch.js": 200, "static/": 404, "page.go": 404} {
		res, err := http.Get(url + path)
		require.NoError(t, err)
		res.Body.Close()
		assert.Equal(t, status, res.StatusCode, path)
		assert.Contains(t, res.Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
	}
}

func TestTheStreamSendsTheNewestStateUntilThePageCloses(t *testing.T) {
	page, url := serve(t)
	for i := range 10 {
		page.Show(watch.Scene{Tick: i})
		page.Record(watch.Result{Scores: [2]int{i, 0}})
	}
	res, err := http.Get(url + "events")
	require.NoError(t, err)
	defer res.Body.Close()
	stream := bufio.NewReader(res.Body)
	var state struct {
		Scene   watch.Scene    `json:"scene"`
		Results []watch.Result `json:"results"`
	}
	next := func() {
		for {
			line, err := stream.ReadString('\n')
			require.NoError(t, err)
			if data, ok := strings.CutPrefix(line, "data: "); ok {
				require.NoError(t, json.Unmarshal([]byte(data), &state))
				return
			}
		}
	}

	next()
	assert.Equal(t, 9, state.Scene.Tick)
	require.Len(t, state.Results, 6)
	assert.Equal(t, 9, state.Results[0].Scores[0])

	page.Show(watch.Scene{Tick: 10})
	next()
	assert.Equal(t, 10, state.Scene.Tick)

	page.Close()
	_, err = io.Copy(io.Discard, stream)
	assert.NoError(t, err)
}
