package commanders

import (
	"context"
	"slices"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Notice is news of a seat that is kept until a wait has carried it. Each one implies those before it.
type Notice int16

// The notices of one seat, in order.
const (
	Seated Notice = iota + 1
	Started
	Ended
)

// Tell notes that the agent has had a notice.
func (s *Service) Tell(ctx context.Context, a *Agent, seat *Seat, notice Notice) error {
	if seat.Told >= notice {
		return nil
	}
	return s.Store.For(a.Tenant).TellSeat(ctx, db.TellSeatParams{Match: seat.Match, Team: seat.Seat.Team, Role: seat.Seat.Role, Commander: a.Commander, Told: int16(notice)})
}

// MarkReady marks the role's seat ready. With no seat the mark is kept for 30 s, and through the
// waits that follow, so that it cannot fall between one match and the next. The last match's end is no longer news.
func (s *Service) MarkReady(ctx context.Context, a *Agent, role string) error {
	return s.Store.Tx(ctx, a.Tenant, func(q *db.Queries) error {
		c, err := lock(ctx, q, a.Commander)
		if err != nil {
			return err
		}
		if err := q.DropEndNotices(ctx, db.DropEndNoticesParams{Commander: c.ID, Role: role}); err != nil {
			return err
		}
		if c.match != nil {
			seats, err := q.GetRoster(ctx, c.match.ID)
			if err != nil {
				return err
			}
			// The commander may sit there in other roles alone.
			if slices.ContainsFunc(seats, func(s db.GetRosterRow) bool { return s.Role == role && store.Value(s.Commander) == c.ID }) {
				return q.MarkSeatReady(ctx, db.MarkSeatReadyParams{Match: c.match.ID, Commander: c.ID, Role: role})
			}
		}
		return q.SetReadyMark(ctx, db.SetReadyMarkParams{Commander: c.ID, Role: role, Seconds: matches.PresenceWindow.Seconds()})
	})
}

// KeepReady extends a ready mark through a wait of some seconds.
func (s *Service) KeepReady(ctx context.Context, a *Agent, role string, seconds float64) error {
	return s.Store.For(a.Tenant).ExtendReadyMark(ctx, db.ExtendReadyMarkParams{Commander: a.Commander, Role: role, Seconds: seconds + matches.PresenceWindow.Seconds()})
}
