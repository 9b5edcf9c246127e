package studioapi

import (
	"context"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
)

func (s commanderService) ReserveSeat(ctx context.Context, req *v1.ReserveSeatRequest) (*v1.ReserveSeatResponse, error) {
	reservation, err := s.lobby.Reserve(ctx, principal(ctx).Tenant, req)
	return &v1.ReserveSeatResponse{Reservation: reservation}, err
}

func (s commanderService) ReleaseSeat(ctx context.Context, req *v1.ReleaseSeatRequest) (*v1.ReleaseSeatResponse, error) {
	return &v1.ReleaseSeatResponse{}, s.lobby.Release(ctx, principal(ctx).Tenant, req.GetCommander(), req.GetRole())
}

func (s commanderService) CheckReadiness(ctx context.Context, req *v1.CheckReadinessRequest) (*v1.CheckReadinessResponse, error) {
	return s.lobby.CheckReadiness(ctx, principal(ctx).Tenant, req, s.stopping.Done())
}
