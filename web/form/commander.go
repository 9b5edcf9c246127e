package form

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/seatline/seatline/internal/commanders"
)

const maxName = 64

// Name is the control for a commander's name. It has a problem only if judge is set.
func Name(posted url.Values, judge bool) *Control {
	c := &Control{Name: "name", Label: "Name", Value: strings.TrimSpace(posted.Get("name")), Hint: "Other players may see it."}
	if judge && (commanders.CheckOwner("name", c.Value) != nil || utf8.RuneCountInString(c.Value) > maxName) {
		c.Problem = fmt.Sprintf("Enter a name of up to %d ordinary characters.", maxName)
	}
	return c
}

// Roles is the control for a commander's roles, and those chosen. It has a problem only if judge is set.
func Roles(label string, options []Option, posted url.Values, judge bool) (c *Control, chosen []string) {
	c = &Control{Kind: Checks, Name: "roles", Label: label, Options: options}
	if chosen = c.Choose(posted["roles"]...); judge && len(chosen) == 0 {
		c.Problem = "Choose at least one."
	}
	return c, chosen
}

// Isolation is the control for a commander's isolation, and whether it is ticked.
func Isolation(posted url.Values) (c *Control, isolated bool) {
	c = &Control{Kind: Checks, Name: "isolation", Label: "Isolation", Options: []Option{{
		Value: "true", Label: "Keep this commander apart from my others",
		Detail: "You state that its AI shares no conversation with theirs. Only then can they play on different teams.",
	}}}
	return c, len(c.Choose(posted.Get("isolation"))) > 0
}
