//go:build full

package console_test

import (
	"testing"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestTheFrameInABrowser(t *testing.T) {
	c := consoletest.Start(t)
	b := c.Browser(operators.Admin)
	b.Go(c.URL("account"))
	b.Shot("wide", webtest.Wide)
	b.Check()
	b.Shot("narrow", webtest.Narrow)
	b.Check()
}
