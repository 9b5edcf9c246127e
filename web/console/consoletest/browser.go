//go:build full

package consoletest

import (
	"github.com/chromedp/cdproto/network"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web/webtest"
)

// Browser starts a Chromium in which a new member is signed in.
func (c *Console) Browser(role operators.Role) *webtest.Browser {
	c.t.Helper()
	b := webtest.Open(c.t)
	c.SignIn(b, role)
	return b
}

// SignIn makes a browser that of a new member, in place of any other of this studio.
func (c *Console) SignIn(b *webtest.Browser, role operators.Role) {
	c.t.Helper()
	cookie := c.session(role)
	webtest.Call(b, network.SetCookie, network.SetCookieParams{Name: cookie.Name, Value: cookie.Value, URL: c.Origin, Path: cookie.Path})
}

// Confirm clicks a button that asks first, agrees, and returns the status of the next page.
func Confirm(b *webtest.Browser, selector string) int {
	b.Click(selector)
	return b.Follow("#confirm-yes")
}
