package service

import (
	"github.com/seatline/seatline/internal/traces"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/sessions"
)

func (r *replica) mountConsoleSessions(c *console.Console) {
	sessions.Mount(c, sessions.Deps{Lobby: r.lobby, Traces: &traces.Service{Store: r.Store, Holders: r.router}, Router: r.router})
}
