package form

import "strings"

// recap says in a line what the controls hold.
func recap(controls []*Control, between string) string {
	var parts []string
	for _, c := range controls {
		if c == nil {
			continue
		}
		if held := c.held(); held != "" && c.Quiet {
			parts = append(parts, held)
		} else if held != "" {
			parts = append(parts, c.Label+": "+held)
		}
	}
	return strings.Join(parts, between)
}

func (c *Control) held() string {
	switch {
	case c.Kind == Group && c.Quiet:
		return recap(c.Children, " · ")
	case len(c.Children) > 0:
		return recap(c.Children, ", ")
	}
	for _, o := range c.Options {
		if !o.Chosen || o.Value == "" {
			continue
		}
		if inner := recap(o.Reveals, ", "); inner != "" {
			return o.Label + " (" + inner + ")"
		}
		return o.Label
	}
	return c.Value
}
