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

func (s simulatorService) TakeScrub(ctx context.Context, req *v1.TakeScrubRequest) (*v1.TakeScrubResponse, error) {
	scrub, err := s.desk.TakeScrub(ctx, principal(ctx).Tenant, req, s.stopping.Done())
	return &v1.TakeScrubResponse{Scrub: scrub}, err
}

func (s simulatorService) AnswerScrub(ctx context.Context, req *v1.AnswerScrubRequest) (*v1.AnswerScrubResponse, error) {
	return &v1.AnswerScrubResponse{}, s.desk.AnswerScrub(ctx, principal(ctx).Tenant, req)
}
