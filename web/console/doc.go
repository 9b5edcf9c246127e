// Package console is the frame of the operator console: who may enter, the layout, and the pieces that pages
// are made of. Each section is a package under this one, at /console/{studio}/{game}/SECTION.
//
// The frame holds all authority. Before a handler runs, it has found the tenant, the operator and the game.
// Every POST is for admins only, is checked for forgery, and is in the audit trail before it runs; a section
// cannot mount one in another way. So a GET must change nothing. A handler returns its error, having written
// nothing, and the operator sees its public part. Return fault.NotFound for an id of another tenant or game.
//
// # Writing a section
//
//	func Mount(c *console.Console, deps Deps) {
//		s := c.Section("agents", styles)             // with its own web.Assets, if any
//		s.Get("", list)                              // pages and downloads
//		s.Get("{commander}", detail)
//		s.Post("{commander}/rotate", "rotate", turn) // in the trail as "agents.rotate"
//	}
//
//	func list(v *console.Visit) error {
//		rows, err := read(v.Context(), v.Tenant, v.Game.ID, v.After(), console.PageSize+1)
//		...
//		rows, next := console.Paged(rows, func(r row) string { return r.ID })
//		return v.Render(console.Page{Title: "Agents", Live: 2 * time.Second}, listPage(v, rows, next))
//	}
//
//	func turn(v *console.Visit) error {
//		... v.Param("commander"), v.Form("name") ...
//		return v.Done("The token is replaced.", v.Path("agents", v.Param("commander")))
//	}
//
// The trail's target is the path's parameters, unless the handler calls [Visit.Target]. To show a form again
// with what was typed, render its page with [Page].Problem. web/form's controls work here as they are.
//
// # Live pages
//
// Wrap what changes in [Live] and set [Page].Live. While the tab is shown, the frame runs the same handler
// again at that pace, and sends the regions that differ; focus, scroll and open details stay. For events of
// your own, mount a [Section.Stream], and in your script:
//
//	import { follow, morphChildren } from "./stream.js";
//	follow(() => url, { lines: (data) => { ... } });
//
// Every stream ends when access does. After changing the page, dispatch "updated" on window to have times drawn.
//
// # Pieces
//
// [Header], [Back], [Tabs], [Card], [Stats] and [Stat], [Facts] and [Fact], [Table] and [Pager], [Badge], [Empty],
// [Filters] with [Search] and [Select], [Form], [Submit], [Button], [Problem], [Secret], [Time], [Code], [Tree],
// [Live], and web.Notice. The classes: stack (tight), cluster (a wrapping row), split (two columns), button
// (primary, danger, small), muted, mono, nowrap, num (a right-aligned cell), unseen. The colours, which follow the theme:
// --text, --muted, --line, --surface, --sunken, --accent-ink, --good, --warn, --bad (each of the last three
// also as -ground), and --series-1 to --series-6 for charts. For others use light-dark(), never a media query.
// The CSP allows no inline script or style attribute: size a bar with SVG attributes, or with <meter>.
//
// Package consoletest signs tests in.
package console
