package service

import "github.com/seatline/seatline/internal/ladders"

func (r *replica) startLadders() error {
	r.ladders = &ladders.Service{}
	return nil
}
