package bench_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/bench/uploads"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

const (
	marked = `<img src=x onerror=alert(1)>`
	duel   = `{"name": "` + marked + `", "game": "tally", "track": "gauntlet",
		"entrants": [{"name": "quick", "policies": {"lead": {"runtime": "js", "code": "function think() { return [{kind: 'finish'}] }"}}}],
		"references": [{"name": "bot", "bot": "idle"}], "scenarios": [{"name": "s", "seeds": [1, 2], "sides": [["red"], ["blue"]], "maxTicks": 20}],
		"guardrails": [{"metric": "win", "scope": {"entrant": "quick"}, "aggregation": "mean", "comparator": "==", "threshold": 1}]}`
)

// withModel waits for a runner that never comes.
var withModel = strings.Replace(duel, `"entrants": [`, `"budget": {"seconds": 60}, "entrants": [{"name": "m", "model": {"name": "x", "plays": "live"}}, `, 1)

func start(t *testing.T) *consoletest.Console {
	t.Parallel()
	c := consoletest.Start(t)
	c.Studio.SimulateFull(servicetest.FullDefinition)
	return c
}

func fetch(t *testing.T, v *webtest.Visitor, to string) (http.Header, []byte) {
	t.Helper()
	response, err := v.Client.Get(to)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.Header, data
}

// upload posts pairs of a file's name and text, and returns the answer's status, last path segment and text.
func upload(t *testing.T, c *consoletest.Console, v *webtest.Visitor, files ...string) (status int, id, text string) {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(t, form.WriteField("csrf", v.Get(c.URL("account")).Values().Get("csrf")))
	for i := 0; i < len(files); i += 2 {
		part, err := form.CreateFormFile("results", files[i])
		require.NoError(t, err)
		_, _ = io.WriteString(part, files[i+1])
	}
	require.NoError(t, form.Close())
	response, err := v.Client.Post(c.URL("bench/uploads"), form.FormDataContentType(), &body)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, path.Base(cmp.Or(response.Header.Get("Location"), response.Request.URL.Path)), webtest.Parse(string(data)).Text("main")
}

func TestBench(t *testing.T) {
	c := start(t)
	admin, viewer, other := c.Admin(), c.Viewer(), c.Other("rival")
	other.Studio.Promote(servicetest.FullManifest())
	played := c.Studio.StartSeries(duel)
	files, at := played.Files(), "bench/series/"+played.ID
	good := string(files["results.json"])
	waiting := c.Studio.StartSeries(withModel)
	_, uploaded, _ := upload(t, c, admin, "report.md", marked, "results.json", strings.ReplaceAll(good, `"wins":4`, `"wins":99`))

	t.Run("downloads are the service's files, and are never shown", func(t *testing.T) {
		for _, name := range []string{"results.json", "charts/standings.svg"} {
			for _, from := range []string{at, "bench/uploads/" + uploaded} {
				header, data := fetch(t, viewer, c.URL(from+"/files/"+name))
				assert.Equal(t, string(files[name]), string(data), "an upload's figures are computed again")
				assert.Contains(t, header.Get("Content-Disposition"), "attachment")
			}
		}
		_, data := fetch(t, viewer, c.URL(at+"/zip?replays=1"))
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		require.NoError(t, err)
		assert.Len(t, archive.File, len(files))
		replay, err := fs.ReadFile(archive, played.ID+"/replays/00001.json")
		require.NoError(t, err)
		assert.Equal(t, files["replays/00001.json"], replay)
		assert.Equal(t, http.StatusNotFound, viewer.Get(c.URL(at+"/files/none.csv")).Status)
	})

	t.Run("an upload is checked, and kept once", func(t *testing.T) {
		for text, want := range map[string]string{
			marked: "not a whole results.json",
			strings.Replace(good, `"id":"tally"`, `"id":"chess"`, 1):   `of the game "chess"`,
			strings.ReplaceAll(good, `"maxTicks":20`, `"maxTicks":21`): "the file was edited",
		} {
			status, _, page := upload(t, c, admin, "results.json", text)
			assert.Equal(t, http.StatusBadRequest, status)
			assert.Contains(t, page, want)
		}
		_, again, _ := upload(t, c, admin, "renamed.json", good)
		assert.Equal(t, uploaded, again)

		shelf := uploads.Shelf{Store: c.Service.Store, Tenant: c.Studio.Tenant, Game: c.Game}
		for i := range uploads.MaxUploads {
			_, err := shelf.Add(t.Context(), []byte(strings.Replace(good, "alert(1)", strconv.Itoa(i), 1)))
			assert.Equal(t, i == uploads.MaxUploads-1, fault.Is(err, fault.QuotaExceeded), "%d: %v", i, err)
		}
	})

	t.Run("a viewer can change nothing", func(t *testing.T) {
		running := "bench/series/" + waiting.ID
		for _, action := range []string{"bench/new", "bench/uploads", running + "/abort", running + "/token", "bench/uploads/" + uploaded + "/delete"} {
			assert.Equal(t, http.StatusForbidden, c.Post(viewer, action, url.Values{"spec": {duel}, "entrant": {"m"}}).Status, action)
		}
		assert.False(t, viewer.Get(c.URL(running)).Has("abort"))
		assert.True(t, admin.Get(c.URL(running)).Has("abort"))
	})

	t.Run("another studio's or game's ids are not found", func(t *testing.T) {
		c.Studio.Promote(servicetest.Manifest(`"id": "tally"`, `"id": "second"`))
		second := *c
		second.Game = "second"
		for _, elsewhere := range []*consoletest.Console{other, &second} {
			v, running, kept := elsewhere.Admin(), "bench/series/"+waiting.ID, "bench/uploads/"+uploaded
			for _, page := range []string{at, at + "/zip", at + "/files/results.json", kept, kept + "/zip", kept + "/files/results.json"} {
				assert.Equal(t, http.StatusNotFound, v.Get(elsewhere.URL(page)).Status, page)
			}
			for _, action := range []string{running + "/abort", running + "/token", kept + "/delete"} {
				assert.Equal(t, http.StatusNotFound, elsewhere.Post(v, action, url.Values{"entrant": {"m"}}).Status, action)
			}
		}
		assert.Contains(t, second.Post(second.Admin(), "bench/new", url.Values{"spec": {duel}}).Text("problem"), `game must be "second"`)
		assert.Equal(t, "running", waiting.Get().GetState())
	})
}
