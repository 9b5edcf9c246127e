package form

import (
	"cmp"
	"strings"
)

// recap says in a line what the controls hold.
func recap(controls []*Control) string {
	var parts []string
	walk(controls, true, func(c *Control) {
		if c.Value != "" {
			parts = append(parts, c.Label+": "+c.Value)
		}
		for _, o := range c.Options {
			switch {
			case !o.Chosen || o.Value == "":
			case c.Quiet && c.Kind >= Radios:
				parts = append(parts, o.Label)
			default:
				parts = append(parts, c.Label+": "+o.Label)
			}
		}
	})
	return cmp.Or(strings.Join(parts, " · "), "None set")
}
