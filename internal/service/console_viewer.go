package service

import (
	"github.com/seatline/seatline/internal/scrub"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/viewer"
)

func (r *replica) mountConsoleViewer(c *console.Console) {
	viewer.Mount(c, &scrub.Service{Lobby: r.lobby, Router: r.router, Ephemeral: r.ephemeral})
}
