package service

import (
	"github.com/seatline/seatline/internal/egress"
	"github.com/seatline/seatline/internal/oauth"
)

func (r *replica) mountOAuth() *oauth.Server {
	server := oauth.New(oauth.Config{
		Store: r.Store, Tenants: r.tenants, Commanders: r.commanders, Ephemeral: r.ephemeral, PublicURL: r.PublicURL,
		Egress: egress.Client(r.Egress), Log: r.Log,
	})
	server.Mount(r.mux)
	return server
}
