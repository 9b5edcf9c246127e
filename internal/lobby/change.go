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
		if revision, err = q.ReviseMatch(ctx, id); store.IsNotFound(err) {
			return fault.New(fault.Conflict, "the match has ended")
		} else if err != nil {
			return err
		}
		return fn(q, m)
	})
	if err == nil {
		s.Commanders.Announce(ctx, t, id, revision)
	}
	return err
}

// Start stops waiting for agents that are not ready.
func (s *Service) Start(ctx context.Context, t store.Tenant, id string) error {
	return s.change(ctx, t, id, func(q *db.Queries, _ *manifest.Manifest) error { return q.StartMatchNow(ctx, id) })
}

// UpdateSeat changes the settings of an agent's seat, or the level of a bot's.
func (s *Service) UpdateSeat(ctx context.Context, t store.Tenant, id string, seat matches.SeatID, patch *pb.Settings) (next *pb.Settings, err error) {
	levelOnly := patch.GetScopes() == nil && patch.GetMandate() == nil
	var commander *string
	err = s.change(ctx, t, id, func(q *db.Queries, m *manifest.Manifest) (err error) {
		next, err = commanders.PatchSeats(ctx, q, m, id, patch, func(row db.GetRosterRow) bool {
			if row.Team != seat.Team || row.Role != seat.Role {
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
		s.Commanders.Wakeups.Wake(ctx, commanders.Topic(t, *commander))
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
	s.Commanders.Wakeups.Wake(ctx, commanders.Topic(t, commander))
	return token, nil
}
