package ladder_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ladders/ladderstest"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/matchlog/logfile"
)

func TestPages(t *testing.T) {
	r := start(t)
	admin, viewer := r.Admin(), r.Viewer()
	for page, says := range map[string]string{"ladder": "Nobody is on this ladder", "ladder/log": "The log is empty", "ladder/keys": "No key yet"} {
		assert.Contains(t, viewer.Get(r.URL(page)).Text(""), says)
	}

	hostile, chaser := r.commander(marked), r.commander("chaser")
	pooled := r.published(chaser)
	first := played(hostile + " > " + pooled)
	r.add(first, played(hostile+" > bot"), played(hostile+" > "+chaser).With(func(row *entry.Row) { row.Result.SameOwnerOpposed = true }))

	t.Run("a ladder follows its URL, and names are text", func(t *testing.T) {
		assert.Contains(t, viewer.Get(r.URL("ladder?system=elo")).Text("rung-"+pooled), "chaser v3 pool entry1484")
		assert.False(t, viewer.Get(r.URL("ladder?pool=cup")).Has("rung-"+pooled))
		for _, path := range []string{"ladder", "ladder/log", "ladder/log/0", "ladder/log/1", "ladder/entrants/" + hostile} {
			page := viewer.Get(r.URL(path))
			assert.Contains(t, page.Text(""), marked, path)
			assert.False(t, page.Has("marked"), path)
		}
	})

	t.Run("a record says what each entry did", func(t *testing.T) {
		page := viewer.Get(r.URL("ladder/entrants/" + hostile + "?system=elo"))
		assert.Contains(t, page.Text("row-0"), "+16")
		assert.Contains(t, page.Text("row-2"), "exhibitions")
		assert.Contains(t, page.Text("row-3"), "nothing")
		assert.Contains(t, page.Source, "/sessions/"+first[0].Match)
		assert.Contains(t, admin.Get(r.URL("ladder/log/3")).Text(""), "One owner played opposing sides")
	})

	t.Run("the log is filtered", func(t *testing.T) {
		for query, want := range map[string][]bool{"match=" + first[0].Match: {true, true, false}, "entrant=" + hostile: {true, false, true}} {
			page := viewer.Get(r.URL("ladder/log?" + query))
			assert.Equal(t, want, []bool{page.Has("row-0"), page.Has("row-1"), page.Has("row-2")}, query)
		}
	})

	t.Run("bad input is refused, and a refused form keeps what was typed", func(t *testing.T) {
		for _, path := range []string{"ladder?system=glicko", "ladder?pool=%3Cb%3E", "ladder?after=x", "ladder/log?after=x", "ladder/log?match=%00"} {
			assert.Equal(t, http.StatusBadRequest, viewer.Get(r.URL(path)).Status, path)
		}
		for _, weight := range []string{"heavy", "NaN", "11", "0"} {
			page := admin.Get(r.URL("ladder/log/0")).Press("amend", url.Values{"weight": {weight}, "pool": {"cup"}})
			assert.Contains(t, page.Text("problem"), "eight", weight)
			assert.Equal(t, "cup", page.Values().Get("pool"))
		}
	})

	t.Run("a viewer can export, and change nothing", func(t *testing.T) {
		assert.False(t, viewer.Get(r.URL("ladder/log/0")).Has("amend"))
		assert.False(t, viewer.Get(r.URL("ladder/keys")).Has("rotate"))
		for _, action := range []string{"ladder/log/0/amend", "ladder/keys/rotate"} {
			assert.Equal(t, http.StatusForbidden, r.Post(viewer, action, url.Values{"pool": {"cup"}, "weight": {"1"}}).Status)
		}
		report, err := logfile.Verify(strings.NewReader(viewer.Get(r.URL("ladder/keys")).Follow("export").Source), logfile.Trust{})
		require.NoError(t, err)
		assert.Equal(t, [3]int64{5, 0, 0}, [3]int64{report.Entries, report.Amendments, report.Sealed})
	})

	t.Run("another studio's ids are not found", func(t *testing.T) {
		other := r.Other("rival")
		rival := other.Admin()
		for _, path := range []string{"ladder/entrants/" + hostile, "ladder/entrants/" + pooled, "ladder/log/0", "ladder/log/-1", "ladder/log/x"} {
			assert.Equal(t, http.StatusNotFound, rival.Get(other.URL(path)).Status, path)
		}
		assert.Equal(t, http.StatusNotFound, other.Post(rival, "ladder/log/0/amend", url.Values{"pool": {"cup"}, "weight": {"1"}}).Status)
		assert.False(t, rival.Get(other.URL("ladder/log?match="+first[0].Match)).Has("row-0"))
	})

	t.Run("long lists are paged", func(t *testing.T) {
		var many []ladderstest.Match
		for i := range 30 {
			many = append(many, played(fmt.Sprintf("w%d > l%[1]d", i)))
		}
		r.add(many...)
		for path, rest := range map[string]int{"ladder": 12, "ladder/log": 15} {
			last := viewer.Get(r.URL(path)).Follow("next-page")
			assert.Equal(t, 1+rest, last.Count("tr"), path)
			assert.False(t, last.Has("next-page"), path)
		}
	})
}
