package service

import (
	"github.com/seatline/seatline/internal/traces"
	"github.com/seatline/seatline/web/console"
	"github.com/seatline/seatline/web/console/overview"
)

func (r *replica) mountConsoleOverview(c *console.Console) { overview.Mount(c, r.traces()) }

func (r *replica) traces() *traces.Service { return &traces.Service{Store: r.Store, Holders: r.router} }
