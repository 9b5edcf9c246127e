package service

import "github.com/seatline/seatline/internal/matchlog"

func (r *replica) startMatchLog() {
	r.matchlog = &matchlog.Service{
		Store: r.Store, Tenants: r.tenants, Lobby: r.lobby, MasterKey: r.MasterKey, PublicURL: r.PublicURL.String(), Log: r.Log,
	}
	r.background.Go(func() { r.matchlog.Run(r.stopping) })
}
