package service

import (
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/bench"
)

func (r *replica) mountConsoleBench(c *console.Console) { bench.Mount(c, r.bench, r.Store) }
