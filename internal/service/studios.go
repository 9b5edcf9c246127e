package service

import "github.com/seatline/seatline/internal/studioapi"

func (r *replica) mountStudios() error {
	studioapi.Mount(r.mux, studioapi.Deps{
		Tenants: r.tenants, Commanders: r.commanders, Lobby: r.lobby, SignIn: r.signin, Owners: r.owners, Ephemeral: r.ephemeral,
		Practice: r.practice, Router: r.router, PublicURL: r.PublicURL.String(), Stopping: r.stopping, Log: r.Log,
	})
	return nil
}
