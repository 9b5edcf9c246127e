package service

import (
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/ladder"
)

func (r *replica) mountConsoleLadder(c *console.Console) { ladder.Mount(c, r.ladders, r.matchlog) }
