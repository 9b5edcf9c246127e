// Package playground lets an operator take a test seat, and call any tool from a form.
//
// Each call goes through the MCP endpoint with a commander's token, so it is checked and answered as an agent's is.
// The commander is the operator's own, and exists only in the test environment. Its token never leaves the api.
package playground

import (
	"embed"
	"net/http"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/console"
)

const (
	name       = "playground"
	keptTokens = 1000
)

//go:embed playground.css
var files embed.FS

// Deps is what the section is built on.
type Deps struct {
	Lobby  *lobby.Service
	Router *cluster.Router
	// MCP serves games' MCP URLs.
	MCP http.Handler

	// tokens, by commander, spare each call a new one, which would end a wait in another tab.
	tokens *lru.Cache[string, string]
}

// Mount serves the section.
func Mount(c *console.Console, d Deps) {
	d.tokens, _ = lru.New[string, string](keptTokens) // fails only for a size below one
	s := c.Section(name, web.NewAsset("playground.css", files, "playground.css"))
	s.Get("", d.show)
	s.Post("seat", "seat", d.inTest(d.sit))
	s.Post("leave", "leave", d.inTest(d.leave))
	s.Post("tools/{tool}", "call", d.inTest(d.call))
}
