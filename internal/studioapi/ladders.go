package studioapi

import (
	"context"
	"slices"

	"connectrpc.com/connect/v2"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/ladders"
)

func mountLadders(server *connect.Server, d Deps) {
	seatlinev1connect.RegisterLadderServiceHandler(server, ladderService{d.Ladders})
}

type ladderService struct{ ladders *ladders.Service }

func (s ladderService) refresh(ctx context.Context, game string, wait bool) (*v1.LadderProgress, error) {
	patience := ladders.Briefly
	if wait {
		patience = ladders.Patiently
	}
	p, err := s.ladders.Refresh(ctx, principal(ctx).Tenant, game, patience)
	return &v1.LadderProgress{Counted: p.Counted, LogSize: p.LogSize, Behind: p.Behind()}, err
}

func (s ladderService) ListLadders(ctx context.Context, req *v1.ListLaddersRequest) (*v1.ListLaddersResponse, error) {
	progress, err := s.refresh(ctx, req.GetGame(), req.GetWait())
	if err != nil {
		return nil, err
	}
	pools, next, err := paged(req, func(pool string) string { return pool }, func(after string, limit int32) ([]string, error) {
		return s.ladders.Pools(ctx, principal(ctx).Tenant, req.GetGame(), after, limit)
	})
	return &v1.ListLaddersResponse{Pools: pools, NextPageToken: next, Progress: progress}, err
}

func (s ladderService) GetLadder(ctx context.Context, req *v1.GetLadderRequest) (*v1.GetLadderResponse, error) {
	ladder, err := ladders.Named(req.GetGame(), req.GetPool(), req.GetSystem())
	if err != nil {
		return nil, err
	}
	progress, err := s.refresh(ctx, req.GetGame(), req.GetWait())
	if err != nil {
		return nil, err
	}
	rungs, next, err := paged(req, func(r ladders.Rung) string { return r.Cursor }, func(after string, limit int32) ([]ladders.Rung, error) {
		return s.ladders.Rungs(ctx, principal(ctx).Tenant, ladder, after, limit)
	})
	return &v1.GetLadderResponse{NextPageToken: next, Progress: progress, Rungs: each(rungs, func(r ladders.Rung) *v1.LadderRung {
		return &v1.LadderRung{
			Place: r.Place, Entrant: ladderEntrant(r.Entrant), Rating: ladderRating(r.Standing, ladder.System), Record: entrantRecord(r.Record),
		}
	})}, err
}

func (s ladderService) GetEntrantRecord(ctx context.Context, req *v1.GetEntrantRecordRequest) (*v1.GetEntrantRecordResponse, error) {
	progress, err := s.refresh(ctx, req.GetGame(), req.GetWait())
	if err != nil {
		return nil, err
	}
	career, err := s.ladders.Career(ctx, principal(ctx).Tenant, req.GetGame(), req.GetEntrant())
	if err != nil {
		return nil, err
	}
	pools, next, err := paged(req, func(p ladders.PoolStanding) string { return p.Pool }, func(after string, _ int32) ([]ladders.PoolStanding, error) {
		return slices.DeleteFunc(career.Pools, func(p ladders.PoolStanding) bool { return p.Pool <= after }), nil
	})
	return &v1.GetEntrantRecordResponse{
		Entrant: ladderEntrant(career.Entrant), Record: entrantRecord(career.Record), Pools: each(pools, poolStanding), NextPageToken: next, Progress: progress,
	}, err
}

func ladderEntrant(e ladders.Entrant) *v1.LadderEntrant {
	return &v1.LadderEntrant{Id: e.ID, Kind: e.Kind, Name: e.Name, Version: e.Version}
}

func ladderRating(s ladders.Standing, system int) *v1.Rating {
	skill := s.Skills[system]
	return &v1.Rating{System: ladders.Systems[system], Shown: s.Shown(system), Mu: skill.Mu, Sigma: skill.Sigma, Matches: skill.Matches}
}

func poolStanding(p ladders.PoolStanding) *v1.PoolStanding {
	standing := &v1.PoolStanding{Pool: p.Pool, Record: entrantRecord(p.Record)}
	for system, skill := range p.Skills {
		if skill.Matches > 0 {
			standing.Ratings = append(standing.Ratings, ladderRating(p.Standing, system))
		}
	}
	return standing
}

func entrantRecord(r ladders.Record) *v1.EntrantRecord {
	return &v1.EntrantRecord{
		Rated: resultCounts(r.Rated), Exhibition: resultCounts(r.Exhibition), Helped: r.Helped,
		LiveTicks: r.Drove.Live, PolicyTicks: r.Drove.Policy, BotTicks: r.Drove.Bot, HumanTicks: r.Drove.Human, HeldTicks: r.Drove.Held,
	}
}

func resultCounts(c ladders.Counts) *v1.ResultCounts {
	low, high := c.WinRate()
	return &v1.ResultCounts{
		Matches: c.Matches(), Wins: c.Wins, Losses: c.Losses, Draws: c.Draws, Forfeits: c.Forfeits, Abandoned: c.Abandoned,
		WinRateLow: low, WinRateHigh: high,
	}
}
