// Package settings is the console's "Game settings": a game's versions and what differs between them, promotion
// and rollback, and the default options and mandate.
//
// Package tenants judges every change, as it does for the studio API. A confirmation or a form that was drawn
// before someone else's change saves nothing, and is shown again. A version is any line of text, so it is named
// in the query and never in the path.
package settings

import (
	"embed"

	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
)

const section = "settings"

//go:embed settings.css
var files embed.FS

// Deps is what the section reads and acts through.
type Deps struct{ Tenants *tenants.Service }

// Mount serves the section.
func Mount(c *console.Console, d Deps) {
	s := c.Section(section, web.NewAsset("settings.css", files, "settings.css"))
	s.Get("", d.versions)
	s.Get("version", d.version)
	s.Get("manifest", d.manifest)
	s.Get("history", d.history)
	s.Get("compare", d.compare)
	s.Get("policies", d.policies)
	s.Get("promote", func(v *console.Visit) error { return d.confirmPromotion(v, v.Query("version"), nil) })
	s.Post("promote", "promote", d.promote)
	s.Get("rollback", func(v *console.Visit) error { return d.confirmRollback(v, nil) })
	s.Post("rollback", "rollback", d.rollBack)
	s.Get("options", d.options)
	s.Post("options", "options", d.options)
	s.Post("options/remove", "remove_options", d.removeOptions)
	s.Get("mandate", d.mandate)
	s.Post("mandate", "mandate", d.mandate)
	s.Post("mandate/remove", "remove_mandate", d.removeMandate)
}
