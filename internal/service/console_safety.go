package service

import (
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/safety"
)

func (r *replica) mountConsoleSafety(c *console.Console) { safety.Mount(c, r.Store, r.tenants) }
