package service

import "github.com/seatline/seatline/internal/ladders"

func (r *replica) startLadders() {
	r.ladders = &ladders.Service{Store: r.Store, Tenants: r.tenants, Life: r.life, Background: r.background, Log: r.Log}
}
