package studioapi

import (
	"context"
	"errors"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
)

type matchService struct {
	lobby     *lobby.Service
	router    *cluster.Router
	publicURL string
}

func (s matchService) CreateMatch(ctx context.Context, req *v1.CreateMatchRequest) (*v1.CreateMatchResponse, error) {
	match, tokens, err := s.lobby.Create(ctx, principal(ctx).Tenant, req)
	return &v1.CreateMatchResponse{Match: s.withURL(ctx, match), SeatTokens: tokens}, err
}

func (s matchService) GetMatch(ctx context.Context, req *v1.GetMatchRequest) (*v1.GetMatchResponse, error) {
	match, err := s.lobby.Get(ctx, principal(ctx).Tenant, req.GetMatch())
	return &v1.GetMatchResponse{Match: s.withURL(ctx, match)}, err
}

func (s matchService) ListMatches(ctx context.Context, req *v1.ListMatchesRequest) (*v1.ListMatchesResponse, error) {
	page, next, err := paged(req, (*v1.Match).GetId, func(before string, limit int32) ([]*v1.Match, error) {
		return s.lobby.List(ctx, principal(ctx).Tenant, req.GetGame(), req.GetOpen(), before, limit)
	})
	page = each(page, func(m *v1.Match) *v1.Match { return s.withURL(ctx, m) })
	return &v1.ListMatchesResponse{Matches: page, NextPageToken: next}, err
}

func (s matchService) StartMatch(ctx context.Context, req *v1.StartMatchRequest) (*v1.StartMatchResponse, error) {
	return &v1.StartMatchResponse{}, s.lobby.Start(ctx, principal(ctx).Tenant, req.GetMatch())
}

// AbortMatch is safe to repeat: a match that has ended answers with its result.
func (s matchService) AbortMatch(ctx context.Context, req *v1.AbortMatchRequest) (*v1.AbortMatchResponse, error) {
	at := cluster.Address{Tenant: principal(ctx).Tenant, Match: req.GetMatch()}
	if at.Match == "" {
		return nil, lobby.ErrNotFound
	}
	if _, err := cluster.Abort.Call(ctx, s.router, at, struct{}{}); err != nil && !errors.Is(err, cluster.ErrEnded) {
		return nil, err
	}
	match, err := s.lobby.Get(ctx, at.Tenant, at.Match)
	return &v1.AbortMatchResponse{Result: match.GetResult()}, err
}

func (s matchService) UpdateSeat(ctx context.Context, req *v1.UpdateSeatRequest) (*v1.UpdateSeatResponse, error) {
	settings, err := s.lobby.UpdateSeat(ctx, principal(ctx).Tenant, req.GetMatch(), matches.SeatOf(req.GetSeat()), "", req.GetSettings())
	return &v1.UpdateSeatResponse{Settings: settings}, err
}

func (s matchService) RotateSeatToken(ctx context.Context, req *v1.RotateSeatTokenRequest) (*v1.RotateSeatTokenResponse, error) {
	token, err := s.lobby.RotateSeatToken(ctx, principal(ctx).Tenant, req.GetMatch(), matches.SeatOf(req.GetSeat()))
	return &v1.RotateSeatTokenResponse{Token: token}, err
}

func (s matchService) RotateHumanToken(ctx context.Context, req *v1.RotateHumanTokenRequest) (*v1.RotateHumanTokenResponse, error) {
	token, err := s.lobby.RotateHumanToken(ctx, principal(ctx).Tenant, req.GetMatch(), matches.SeatOf(req.GetSeat()))
	return &v1.RotateHumanTokenResponse{Token: token}, err
}

func (s matchService) AssignSeat(ctx context.Context, req *v1.AssignSeatRequest) (*v1.AssignSeatResponse, error) {
	token, err := s.lobby.Assign(ctx, principal(ctx).Tenant, req.GetMatch(), req.GetAssignment())
	return &v1.AssignSeatResponse{SeatToken: token}, err
}

func (s matchService) GetRecord(ctx context.Context, req *v1.GetRecordRequest) (*v1.GetRecordResponse, error) {
	return s.lobby.Record(ctx, principal(ctx).Tenant, req)
}

func (s matchService) withURL(ctx context.Context, m *v1.Match) *v1.Match {
	if m != nil {
		m.McpUrl = principal(ctx).MCPURL(s.publicURL, m.GetGame())
	}
	return m
}
