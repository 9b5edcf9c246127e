package lobby

import (
	"context"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

// change runs fn on a match that is open, then tells its holder.
func (s *Service) change(ctx context.Context, t store.Tenant, id string, fn func(*db.Queries, *manifest.Manifest) error) error {
	_, m, err := s.find(ctx, t, id)
	if err != nil {
		return err
	}
	var revision int64
	err = s.Store.Tx(ctx, t, func(q *db.Queries) (err error) {
		if revision, err = revise(ctx, q, id); err != nil {
			return err
		}
		return fn(q, m)
	})
	if err == nil {
		s.Commanders.Announce(ctx, t, id, revision)
	}
	return err
}

// revise locks an open match, and raises its revision.
func revise(ctx context.Context, q *db.Queries, id string) (int64, error) {
	revision, err := q.ReviseMatch(ctx, id)
	if store.IsNotFound(err) {
		err = fault.New(fault.Conflict, "the match has ended")
	}
	return revision, err
}

// Start stops waiting for agents that are not ready.
func (s *Service) Start(ctx context.Context, t store.Tenant, id string) error {
	return s.change(ctx, t, id, func(q *db.Queries, _ *manifest.Manifest) error { return q.StartMatchNow(ctx, id) })
}

// UpdateSeat changes the settings of an agent's seat, or the level of a bot's. An owner that is not empty must be the seat's.
func (s *Service) UpdateSeat(ctx context.Context, t store.Tenant, id string, seat matches.SeatID, owner string, patch *pb.Settings) (next *pb.Settings, err error) {
	levelOnly := patch.GetScopes() == nil && patch.GetMandate() == nil
	var commander *string
	err = s.change(ctx, t, id, func(q *db.Queries, m *manifest.Manifest) (err error) {
		next, err = commanders.PatchSeats(ctx, q, m, id, patch, func(row db.GetRosterRow) bool {
			if row.Team != seat.Team || row.Role != seat.Role || owner != "" && row.Owner != owner {
				return false
			}
			commander = row.Commander
			return row.Controller == matches.Agent || row.Controller == matches.Policy && patch.GetScopes() == nil || row.Controller == matches.Bot && levelOnly
		})
		if err == nil && next == nil {
			return fault.New(fault.NotFound, "seat must name an agent's seat in this match, a policy's to set no scopes, or a bot's to set only botLevel")
		}
		return err
	})
	if err == nil && commander != nil {
		err = s.Commanders.Changed(ctx, t, *commander)
	}
	return next, err
}

// RotateSeatToken replaces the token of an agent's seat.
func (s *Service) RotateSeatToken(ctx context.Context, t store.Tenant, id string, seat matches.SeatID) (string, error) {
	token, digest := secret.New(secret.SeatToken, t)
	var commander string
	err := s.change(ctx, t, id, func(q *db.Queries, _ *manifest.Manifest) error {
		rows, err := q.GetRoster(ctx, id)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(rows, func(row db.GetRosterRow) bool { return row.Team == seat.Team && row.Role == seat.Role })
		if i < 0 || rows[i].Controller != matches.Agent {
			return fault.New(fault.NotFound, "seat must name an agent's seat in this match")
		}
		commander = *rows[i].Commander
		return q.SetSeatToken(ctx, db.SetSeatTokenParams{Match: id, Team: seat.Team, Role: seat.Role, Digest: digest})
	})
	if err != nil {
		return "", err
	}
	return token, s.Commanders.Changed(ctx, t, commander)
}

// RotateHumanToken replaces the token with which a seat's owner reaches that seat.
func (s *Service) RotateHumanToken(ctx context.Context, t store.Tenant, id string, seat matches.SeatID) (string, error) {
	token, digest := secret.New(secret.HumanToken, t)
	err := s.change(ctx, t, id, func(q *db.Queries, _ *manifest.Manifest) error {
		rows, err := q.GetRoster(ctx, id)
		if err == nil && !slices.ContainsFunc(rows, func(row db.GetRosterRow) bool {
			return row.Team == seat.Team && row.Role == seat.Role && row.Owner != ""
		}) {
			err = fault.New(fault.NotFound, "seat must name a seat in this match that has an owner")
		}
		if err != nil {
			return err
		}
		return q.SetHumanToken(ctx, db.SetHumanTokenParams{Match: id, Team: seat.Team, Role: seat.Role, Digest: digest})
	})
	if err != nil {
		return "", err
	}
	return token, nil
}
