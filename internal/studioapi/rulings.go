package studioapi

import (
	"context"
	"crypto/rand"
	"errors"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

func (s matchService) EndMatch(ctx context.Context, req *v1.EndMatchRequest) (*v1.EndMatchResponse, error) {
	pending, err := s.rule(ctx, req.GetMatch(), matches.RuleRequest{Draw: req.GetDraw(), Outcomes: req.GetOutcomes(), Placements: req.GetPlacements()})
	return &v1.EndMatchResponse{Pending: pending}, err
}

func (s matchService) ForfeitTeam(ctx context.Context, req *v1.ForfeitTeamRequest) (*v1.ForfeitTeamResponse, error) {
	if req.GetTeam() == "" {
		return nil, fault.New(fault.Invalid, "team is needed")
	}
	pending, err := s.rule(ctx, req.GetMatch(), matches.RuleRequest{Forfeit: req.GetTeam()})
	return &v1.ForfeitTeamResponse{Pending: pending}, err
}

func (s matchService) rule(ctx context.Context, match string, req matches.RuleRequest) (pending bool, err error) {
	at := cluster.Address{Tenant: principal(ctx).Tenant, Match: match}
	if _, err := s.lobby.Get(ctx, at.Tenant, match); err != nil {
		return false, err
	}
	req.Key = rand.Text()
	if pending, err = cluster.Rule.Call(ctx, s.router, at, req); errors.Is(err, cluster.ErrEnded) {
		err = fault.New(fault.Conflict, "the match has ended")
	}
	return pending, err
}
