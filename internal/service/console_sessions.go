package service

import (
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/sessions"
)

func (r *replica) mountConsoleSessions(c *console.Console) {
	sessions.Mount(c, sessions.Deps{Lobby: r.lobby, Traces: r.traces(), Router: r.router})
}
