package service

import "github.com/seatline/seatline/internal/matchlog"

func (r *replica) startMatchLog() error {
	r.matchlog = &matchlog.Service{}
	return nil
}
