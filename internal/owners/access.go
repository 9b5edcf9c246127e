package owners

import (
	"context"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
)

var (
	errOneSeat     = fault.New(fault.Forbidden, "a human token reaches only its own seat")
	errNoCommander = fault.New(fault.NotFound, "you have no such commander")
	errNoSeat      = fault.New(fault.NotFound, "you do not hold that seat now")
	errCoaching    = fault.New(fault.Forbidden, "no coaching: you have seen more of this match than that seat can, so it is closed to you until the match ends")
)

// own returns one of the owner's commanders.
func (s *Service) own(ctx context.Context, o Owner, id string) (*pb.Commander, error) {
	if o.Seat != nil {
		return nil, errOneSeat
	}
	c, err := s.Commanders.Get(ctx, o.Tenant, id)
	if fault.Is(err, fault.NotFound) || err == nil && (c.GetOwner() != o.ID || c.GetGame() != o.Game) {
		return nil, errNoCommander
	}
	return c, err
}

// coachable is own for a call that could steer the commander, or read what it sees.
func (s *Service) coachable(ctx context.Context, o Owner, id string) (*pb.Commander, error) {
	c, err := s.own(ctx, o, id)
	if err != nil || c.GetMatch() == "" {
		return c, err
	}
	held, err := s.Lobby.HeldBy(ctx, o.Tenant, o.Game, o.ID)
	if err == nil && closedTo(held, id) {
		err = errCoaching
	}
	return c, err
}

func closedTo(held []lobby.Held, commander string) bool {
	return slices.ContainsFunc(held, func(h lobby.Held) bool { return h.Commander == commander && h.SeenMore })
}

// seat returns a seat that the owner holds now.
func (s *Service) seat(ctx context.Context, o Owner, target *pb.Target) (lobby.Held, error) {
	names := func(t *pb.Target) [3]string { return [3]string{t.GetMatch(), t.GetTeam(), t.GetRole()} }
	switch {
	case target == nil && o.Seat == nil:
		return lobby.Held{}, fault.New(fault.Invalid, "target is needed: a match, a team and a role")
	case target == nil:
		target = o.Seat
	case o.Seat != nil && names(target) != names(o.Seat):
		return lobby.Held{}, errOneSeat
	}
	held, err := s.Lobby.HeldBy(ctx, o.Tenant, o.Game, o.ID)
	if err != nil {
		return lobby.Held{}, err
	}
	for _, h := range held {
		if names(h.Target()) == names(target) && (target.GetCommander() == "" || target.GetCommander() == h.Commander) {
			return h, nil
		}
	}
	return lobby.Held{}, errNoSeat
}

// coachableSeat is seat for a call that could steer it, or read what it sees.
func (s *Service) coachableSeat(ctx context.Context, o Owner, target *pb.Target) (lobby.Held, error) {
	h, err := s.seat(ctx, o, target)
	if err == nil && h.SeenMore {
		err = errCoaching
	}
	return h, err
}
