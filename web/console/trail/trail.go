// Package trail is the console's "Audit trail". It only reads: the frame writes the entries, and
// PostgreSQL lets the service neither alter nor delete one.
package trail

import (
	"strings"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web/console"
)

// Mount adds the section.
func Mount(c *console.Console) {
	c.Section("audit").Get("", func(v *console.Visit) error {
		filter := operators.Filter{
			Actor: v.Query("actor"), Environment: v.Query("env"), Action: v.Query("action"), Words: strings.TrimSpace(v.Query("q")),
			Before: v.After(), Limit: console.PageSize,
		}
		if v.Script {
			// A token belongs to one environment.
			filter.Environment = v.Tenant.Env
		}
		entries, next, err := c.Operators.Trail(v.Context(), v.Tenant.Studio, filter)
		if err != nil {
			return err
		}
		return v.Render(console.Page{Title: "Audit trail", Data: map[string]any{"entries": entries, "next": next}}, page(v, entries, next))
	})
}
