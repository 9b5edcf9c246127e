package studioapi

import (
	"context"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/simulation"
)

type simulatorService struct {
	desk     simulation.Desk
	stopping context.Context
}

func (s simulatorService) TakeJobs(ctx context.Context, req *v1.TakeJobsRequest) (*v1.TakeJobsResponse, error) {
	jobs, err := s.desk.TakeJobs(ctx, principal(ctx).Tenant, req, s.stopping.Done())
	return &v1.TakeJobsResponse{Jobs: jobs}, err
}
