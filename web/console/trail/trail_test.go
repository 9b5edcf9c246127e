package trail_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

func TestTheTrailIsPagedAndFiltered(t *testing.T) {
	c := consoletest.Start(t)
	record := func(env, actor, action, target string) {
		change := operators.Change{Tenant: store.Tenant{Studio: c.Studio.Tenant.Studio, Env: env}, By: operators.Operator{ID: actor, Name: actor}, Action: action, Target: target}
		require.NoError(t, c.Operators().Record(t.Context(), &change, func() error { return nil }))
	}
	record(store.Live, "early", "policies.disable", consoletest.Marked)
	for range 60 {
		record(store.Test, "busy", "agents.rotate-token", "Scout")
	}
	viewer := c.Viewer()
	rows := func(p *webtest.Page) int { return max(p.Count("tr")-1, 0) }
	first := viewer.Get(c.URL("audit?action=agents."))
	last := first.Follow("next-page")
	assert.Equal(t, []int{50, 10}, []int{rows(first), rows(last)})
	assert.False(t, last.Has("next-page"))
	for query, want := range map[string]int{"actor=early": 1, "q=ONERROR": 1, "env=live&action=policies.": 1, "env=test&actor=early": 0, "q=%25": 0, "action=access.": 1} {
		page := viewer.Get(c.URL("audit?" + query))
		assert.Equal(t, want, rows(page), query)
		assert.Zero(t, page.Count("img"))
	}
	assert.Equal(t, http.StatusBadRequest, viewer.Get(c.URL("audit?q=%00")).Status)
	assert.JSONEq(t, `{"entries":[],"next":""}`, c.Script(operators.Viewer).Get(c.URL("audit?actor=early&env=live")).Source, "a test token sees nothing of live")
	other := c.Other("bolt")
	assert.Zero(t, rows(other.Admin().Get(other.URL("audit?actor=busy"))))
}
