package service

import (
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/consent"
	"github.com/seatline/seatline/web/login"
	"github.com/seatline/seatline/web/player"
)

func (r *replica) mountPlayers() error {
	pages, err := web.New(r.mux, web.Config{
		Tenants: r.tenants, SignIn: r.signin, PublicURL: r.PublicURL, Log: r.Log,
	})
	if err != nil {
		return err
	}
	login.Mount(pages, r.DevLogin)
	consent.Mount(pages, r.mountOAuth(), r.owners)
	player.Mount(r.stopping, pages, r.owners, r.ephemeral)
	return nil
}
