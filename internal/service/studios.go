package service

import (
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/spectators"
	"github.com/seatline/seatline/internal/studioapi"
)

func (r *replica) mountStudios() {
	hub := &spectators.Hub{Store: r.Store, Router: r.router, Log: r.Log}
	r.background.Go(func() {
		<-r.life.Done()
		hub.Wait()
	})
	studioapi.Mount(r.mux, studioapi.Deps{
		Tenants: r.tenants, Commanders: r.commanders, Lobby: r.lobby, SignIn: r.signin, Owners: r.owners, Ephemeral: r.ephemeral, Spectators: hub,
		MatchLog: r.matchlog, Ladders: r.ladders, Bench: r.bench,
		Simulators: simulation.Desk{Store: r.Store, Tenants: r.tenants, Wakeups: r.ephemeral},
		Practice:   r.practice, Router: r.router, PublicURL: r.PublicURL.String(), Stopping: r.stopping, Log: r.Log,
	})
}
