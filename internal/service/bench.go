package service

import "github.com/seatline/seatline/internal/bench"

func (r *replica) startBench() (err error) {
	r.bench, err = bench.New(bench.Config{
		Store: r.Store, Tenants: r.tenants, Commanders: r.commanders, Lobby: r.lobby, Router: r.router, Wakeups: r.ephemeral,
		PublicURL: r.PublicURL.String(), Log: r.Log,
	})
	if err == nil {
		r.background.Go(func() { r.bench.Keep(r.stopping) })
	}
	return err
}
