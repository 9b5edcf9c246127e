package service

import "github.com/seatline/seatline/internal/bench"

func (r *replica) startBench() error {
	r.bench = &bench.Service{}
	return nil
}
