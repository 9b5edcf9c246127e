package commanders

import (
	"cmp"
	"context"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// AddUsage adds to what an agent says that it has spent in its role's seat, or in the lobby. A nil figure stays unknown.
func (s *Service) AddUsage(ctx context.Context, a *Agent, role string, spent *pb.Usage) error {
	report := db.AddUsageParams{
		Commander: a.Commander, Role: role,
		InputTokens: spent.InputTokens, OutputTokens: spent.OutputTokens, CostUsd: spent.CostUsd, LatencyMs: spent.LatencyMs,
	}
	// The last turn's figures come after the end.
	if seat := cmp.Or(a.Open(role), a.Ended(role)); seat != nil {
		report.Match = seat.Match
	}
	return s.Store.For(a.Tenant).AddUsage(ctx, report)
}

// Usage returns the sums for one seat, or nil if its agent has reported nothing.
func (s *Service) Usage(ctx context.Context, t store.Tenant, commander, match, role string) (*pb.Usage, error) {
	row, err := s.Store.For(t).GetUsage(ctx, db.GetUsageParams{Commander: commander, Match: match, Role: role})
	if store.IsNotFound(err) {
		return nil, nil
	}
	return &pb.Usage{Reports: row.Reports, InputTokens: row.InputTokens, OutputTokens: row.OutputTokens, CostUsd: row.CostUsd, LatencyMs: row.LatencyMs}, err
}
