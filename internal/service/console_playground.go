package service

import (
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/playground"
)

func (r *replica) mountConsolePlayground(c *console.Console) {
	playground.Mount(c, playground.Deps{Lobby: r.lobby, Router: r.router, MCP: r.mux})
}
