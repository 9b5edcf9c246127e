package service

import (
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/settings"
)

func (r *replica) mountConsoleSettings(c *console.Console) {
	settings.Mount(c, settings.Deps{Tenants: r.tenants})
}
