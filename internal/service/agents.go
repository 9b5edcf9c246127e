package service

import "github.com/seatline/seatline/internal/agentapi"

func (r *replica) mountAgents() {
	r.background.Go(func() { r.commanders.FollowChanges(r.life) })
	agentapi.Mount(r.mux, agentapi.Deps{
		Tenants: r.tenants, Commanders: r.commanders, Lobby: r.lobby, Practice: r.practice, PracticeWait: r.PracticeWait,
		Router: r.router, Ephemeral: r.ephemeral, PublicURL: r.PublicURL, Stopping: r.stopping, Log: r.Log,
	})
}
