//go:build full

package settings_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/operators"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestAnAdminComparesPromotesAndSetsDefaults(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	register(t, c, "2", append([]string{
		"13 is refused.", "Nothing is refused.", `"matchOptions": {"t": "obj", "fields": {`,
		`"matchOptions": {"t": "obj", "fields": {"rounds": {"t": "opt", "item": {"t": "list", "max": 3, "item": {"t": "int", "min": 1, "max": 9}}}, `,
	}, narrower...)...)
	publish(t, c, save(t, c, st.GameID, "Ada", 3))
	b := c.Browser(operators.Admin)
	look := func(name string) {
		t.Helper()
		b.Shot("settings-"+name+"-narrow", webtest.Narrow)
		b.Shot("settings-"+name, webtest.Wide)
		b.Check()
	}
	b.Go(c.URL("settings"))
	look("versions")
	b.Follow(`[id^="compare-"]`)
	look("compare")
	b.Follow("#stale-policies")
	look("policies")

	b.Go(c.URL("settings/promote?version=2"))
	assert.Equal(t, http.StatusOK, consoletest.Confirm(b, "#promote"))
	b.Follow("#tab-options")
	b.Click(`[name="options.rounds:set"]`)
	b.Follow(`[name="add-row"]`)
	b.Type(`[id="options.rounds.0"]`, "12")
	assert.Equal(t, http.StatusBadRequest, b.Follow("#save"))
	look("options")
	b.Type(`[id="options.rounds.0"]`, "7")
	b.Follow("#save")
	assert.Contains(t, b.Text("#stored"), "7")
	consoletest.Confirm(b, "#remove")

	b.Follow("#tab-mandate")
	b.Click(`[value="supervised"]`)
	b.Follow("#save")
	assert.Contains(t, b.Text("#stored"), "supervised")
	look("mandate")
	consoletest.Confirm(b, "#remove")

	b.Go(c.URL("settings/rollback"))
	look("rollback")
	consoletest.Confirm(b, "#rollback")
	assert.Equal(t, "1", game(t, c).GetGame().GetPromotedVersion())
	b.Follow("#tab-history")
	look("history")

	c.Handle = strings.TrimSuffix(c.Handle, ".test")
	b.Go(c.URL("settings/promote?version=2"))
	look("attest")
	b.Click(`[name="attest"]`)
	assert.Equal(t, http.StatusOK, consoletest.Confirm(b, "#promote"))
	b.Go(c.URL("settings/version?version=2"))
	look("version")
}
