package lobby

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	defaultReserveSeconds, maxReserveSeconds = 900, day

	maxChecked = 64
	// A check for readiness waits this long for a change, and looks this often: presence lapses with no wake-up.
	checkWait, checkEvery = 25 * time.Second, 500 * time.Millisecond
)

// Reserve shows a commander's agent the seat that it will get.
func (s *Service) Reserve(ctx context.Context, t store.Tenant, req *pb.ReserveSeatRequest) (*pb.Reservation, error) {
	c, err := s.Commanders.Get(ctx, t, req.GetCommander())
	if err != nil {
		return nil, err
	}
	promoted, err := s.Tenants.Resolve(ctx, t, c.GetGame(), "")
	if err != nil {
		return nil, err
	}
	m, seat, seconds := promoted.Manifest, req.GetSeat(), cmp.Or(req.GetSeconds(), defaultReserveSeconds)
	summary, summaryErr := CleanSummary(m, req.GetLobby())
	if err := fault.Join(
		demand(m.Teams.Has(seat.GetTeam()), "seat.team must be one of: %s", strings.Join(m.Teams.Values, ", ")),
		demand(slices.Contains(c.GetRoles(), seat.GetRole()), "seat.role must be one of the commander's: %s", strings.Join(c.GetRoles(), ", ")),
		demand(seconds >= 1 && seconds <= maxReserveSeconds, "seconds must be 1 to %d", maxReserveSeconds), summaryErr); err != nil {
		return nil, err
	}
	err = s.Store.Tx(ctx, t, func(q *db.Queries) error {
		// Seating takes this lock too, so no reservation can slip in behind it.
		if _, err := q.LockCommander(ctx, c.GetId()); err != nil {
			return err
		}
		if now, err := q.GetCommander(ctx, c.GetId()); err != nil || now.Match != nil {
			return cmp.Or(err, error(fault.New(fault.Conflict, "the commander sits in a match that has not ended")))
		}
		held, err := q.ListReservations(ctx, c.GetId())
		if err != nil {
			return err
		}
		if slices.ContainsFunc(held, func(r db.ListReservationsRow) bool { return r.Role != seat.GetRole() && r.Team != seat.GetTeam() }) {
			return fault.New(fault.Conflict, "the commander has a reservation on another team; release that first")
		}
		return q.Reserve(ctx, db.ReserveParams{Commander: c.GetId(), Role: seat.GetRole(), Team: seat.GetTeam(), Lobby: summary, Seconds: float64(seconds)})
	})
	if err != nil {
		return nil, err
	}
	s.Commanders.Wakeups.Wake(ctx, commanders.Topic(t, c.GetId()))
	all, err := s.Commanders.Reservations(ctx, t, c)
	if i := slices.IndexFunc(all, func(r *pb.Reservation) bool { return r.GetSeat().GetRole() == seat.GetRole() }); i >= 0 {
		return all[i], err
	}
	return nil, cmp.Or(err, error(fault.New(fault.Conflict, "the commander was seated or released meanwhile")))
}

// Release drops a role's reservation, or with no role all of a commander's.
func (s *Service) Release(ctx context.Context, t store.Tenant, commander, role string) error {
	if _, err := s.Commanders.Get(ctx, t, commander); err != nil {
		return err
	}
	defer s.Commanders.Wakeups.Wake(ctx, commanders.Topic(t, commander))
	return s.Store.For(t).Release(ctx, db.ReleaseParams{Commander: commander, Role: role})
}

// CheckReadiness returns some commanders' reservations, once they differ from those known or stop is closed.
func (s *Service) CheckReadiness(ctx context.Context, t store.Tenant, req *pb.CheckReadinessRequest, stop <-chan struct{}) (*pb.CheckReadinessResponse, error) {
	if n := len(req.GetCommanders()); n == 0 || n > maxChecked {
		return nil, fault.New(fault.Invalid, "commanders must have 1 to %d items", maxChecked)
	}
	var checked []*pb.Commander
	for _, id := range req.GetCommanders() {
		c, err := s.Commanders.Get(ctx, t, id)
		if err != nil {
			return nil, err
		}
		checked = append(checked, c)
	}
	for patience := time.After(checkWait); ; {
		now, sum := &pb.CheckReadinessResponse{}, sha256.New()
		for _, c := range checked {
			reservations, err := s.Commanders.Reservations(ctx, t, c)
			if err != nil {
				return nil, err
			}
			for _, r := range reservations {
				fmt.Fprintln(sum, r.GetCommander(), matches.SeatOf(r.GetSeat()), r.GetReadiness(), r.GetCard().GetHarness(), r.GetCard().GetMode())
			}
			now.Reservations = append(now.Reservations, reservations...)
		}
		if now.Etag = hex.EncodeToString(sum.Sum(nil)[:8]); now.GetEtag() != req.GetKnown() {
			return now, nil
		}
		select {
		case <-time.After(checkEvery):
		case <-patience:
			return now, nil
		case <-stop:
			return now, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
