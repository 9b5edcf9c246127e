package studioapi

import (
	"context"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/practice"
)

type simulatorService struct {
	practice *practice.Service
	stopping context.Context
}

func (s simulatorService) TakeJobs(ctx context.Context, req *v1.TakeJobsRequest) (*v1.TakeJobsResponse, error) {
	jobs, err := s.practice.TakeJobs(ctx, principal(ctx).Tenant, req, s.stopping.Done())
	return &v1.TakeJobsResponse{Jobs: jobs}, err
}
