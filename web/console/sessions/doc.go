// Package sessions is the console's list of a game's matches, and each match's page with its trace.
//
// It only reads, from rows and from what a match's holder has not stored yet, and so wakes no match. Its three
// actions are the studio API's: end, forfeit and abort. If no holder answers, a page shows what is stored.
//
// Another tab of a match begins with [Load] and [Heading].
package sessions

import (
	"embed"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/traces"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
)

//go:embed sessions.css
var files embed.FS

// Deps is what the section reads and acts through.
type Deps struct {
	Lobby  *lobby.Service
	Traces *traces.Service
	Router *cluster.Router
}

// Mount serves the section.
func Mount(c *console.Console, d Deps) {
	s := c.Section("sessions", web.NewAsset("sessions.css", files, "sessions.css"))
	s.Get("", d.list)
	s.Get("{match}", d.withMatch(d.trace))
	s.Get("{match}/export", d.withMatch(d.export))
	s.Get("{match}/end", d.withMatch(func(v *console.Visit, m *Match) error { return showEnding(v, m, nil) }))
	s.Post("{match}/end", "end", d.withMatch(d.end))
	s.Post("{match}/forfeit", "forfeit", d.withMatch(d.forfeit))
	s.Post("{match}/abort", "abort", d.withMatch(d.abort))
}
