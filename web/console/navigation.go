package console

import (
	"slices"

	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web"
)

// entry is a section's place in the navigation. Its icon is an SVG path on a grid of 20.
type entry struct{ section, label, icon string }

var gameNavigation = []entry{
	{"overview", "Overview", "M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z"},
	{"sessions", "Sessions", "M2 10h3.5L8 4l4 12 2.5-6H18"},
	{"agents", "Agents", "M4 7h12v9H4zM10 7V3.5M7.5 11v1M12.5 11v1M2 11v2M18 11v2"},
	{"policies", "Policies", "M7 6l-4 4 4 4M13 6l4 4-4 4"},
	{"bench", "Bench", "M3 17h14M5.5 14V9M10 14V4M14.5 14V7"},
	{"ladder", "Ladder and log", "M6 2v16M14 2v16M6 6h8M6 10h8M6 14h8"},
	{"safety", "Safety", "M10 2.5l6 2V10c0 3.5-2.5 6-6 7.5C6.5 16 4 13.5 4 10V4.5zM7.5 10l2 2 3-4"},
	{"settings", "Game settings", "M3 6h8M15 6h2M3 14h2M9 14h8M11 4h4v4h-4zM5 12h4v4H5z"},
	{"playground", "Playground", "M6 3.5v13L16.5 10z"},
}

// These sections need no game.
var studioNavigation = []entry{
	{"members", "Keys and members", "M9.5 10.5L17 3M14 6l2.5 2.5M10.5 13a3.75 3.75 0 1 1-7.5 0 3.75 3.75 0 0 1 7.5 0z"},
	{"audit", "Audit trail", "M10 6v4l2.5 2M17.5 10a7.5 7.5 0 1 1-15 0 7.5 7.5 0 0 1 15 0z"},
}

func (v *Visit) sectionName() string {
	if v.section == nil {
		return "overview"
	}
	return v.section.name
}

// elsewhere is this section in another environment or game, where the ids in this page's path mean nothing.
func (v *Visit) elsewhere(env, game string) string {
	return pathOf(tenants.Handle(v.Site.Slug, env), game, v.sectionName())
}

func (v *Visit) assets(page Page) []*web.Asset {
	if v.section == nil || page.bare {
		return assets
	}
	return slices.Concat(assets, v.section.assets, page.Assets)
}

// theme is set by a script, so its cookie has no prefix.
func (v *Visit) theme() string {
	if cookie, err := v.R.Cookie(themeCookie); err == nil && (cookie.Value == "light" || cookie.Value == "dark") {
		return cookie.Value
	}
	return "system"
}
