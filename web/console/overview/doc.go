// Package overview is the console's first page: how a game is doing now, how it has done, and what is left to set up.
//
// It changes nothing. What is live comes from the workers, which are asked only while the page is open; the rest
// is rows. If a worker does not answer, the page says that its figures are short.
package overview

import (
	"embed"

	"github.com/seatline/seatline/internal/traces"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
)

//go:embed overview.css
var files embed.FS

// Mount serves the section.
func Mount(c *console.Console, s *traces.Service) {
	c.Section("overview", web.NewAsset("overview.css", files, "overview.css")).Get("", func(v *console.Visit) error { return show(v, s) })
}
