package sessions

import (
	"strings"
	"time"

	"github.com/seatline/seatline/internal/traces"
	"github.com/seatline/seatline/web/console"
)

func (d Deps) list(v *console.Visit) error {
	if id := strings.TrimSpace(v.Query("id")); id != "" {
		return v.Leave(v.Path("sessions", id))
	}
	show := v.Query("show")
	rows, err := d.Traces.Sessions(v.Context(), v.Tenant, traces.Listing{
		Game: v.Game.ID, Before: v.After(), Open: show == "open", Troubled: show == "trouble", Limit: console.PageSize + 1,
	})
	if err != nil {
		return err
	}
	rows, next := console.Paged(rows, func(s traces.Session) string { return s.Match.GetId() })
	return v.Render(console.Page{Title: "Sessions", Live: 2 * time.Second}, listPage(v, show, rows, next))
}

// players names the first few.
func players(names []string) string {
	const shown = 3
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and " + console.Count(len(names)-shown) + " more"
	}
	return strings.Join(names, ", ")
}
