package owners

import (
	"cmp"
	"context"
	"errors"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
)

// SetSeatSettings changes a seat's scopes, mandate or bot level for this match alone.
func (s *Service) SetSeatSettings(ctx context.Context, o Owner, req *pb.SetSeatSettingsRequest) (*pb.SetSeatSettingsResponse, error) {
	h, err := s.coachableSeat(ctx, o, req.GetTarget())
	if err != nil {
		return nil, err
	}
	now, err := s.Lobby.UpdateSeat(ctx, o.Tenant, h.Match, h.Seat, o.ID, req.GetSettings())
	return &pb.SetSeatSettingsResponse{Settings: now}, err
}

// TakeSeat takes a seat from its commander: for the owner, or for the game's bot where the owner may not play it.
func (s *Service) TakeSeat(ctx context.Context, o Owner, req *pb.TakeSeatRequest) (*pb.TakeSeatResponse, error) {
	h, err := s.seat(ctx, o, req.GetTarget())
	if err != nil {
		return nil, err
	}
	controller := matches.Human
	if h.Controller != matches.Human && (h.Hosted || h.SeenMore) {
		controller = matches.Bot
	}
	return &pb.TakeSeatResponse{Controller: controller}, s.bench(ctx, o, h, controller)
}

// WithdrawCommander leaves all of a commander's seats to the game's bots.
func (s *Service) WithdrawCommander(ctx context.Context, o Owner, req *pb.WithdrawCommanderRequest) (*pb.WithdrawCommanderResponse, error) {
	if _, err := s.own(ctx, o, req.GetCommander()); err != nil {
		return nil, err
	}
	held, err := s.Lobby.HeldBy(ctx, o.Tenant, o.Game, o.ID)
	for _, h := range held {
		if h.Commander == req.GetCommander() {
			// A seat or a match that has gone meanwhile needs no withdrawing from.
			if failure := s.bench(ctx, o, h, matches.Bot); fault.Is(failure, fault.Internal) {
				err = errors.Join(err, failure)
			}
		}
	}
	return &pb.WithdrawCommanderResponse{}, cmp.Or(err, s.Lobby.Release(ctx, o.Tenant, req.GetCommander(), ""))
}

func (s *Service) bench(ctx context.Context, o Owner, h lobby.Held, controller string) error {
	_, err := s.Lobby.Reseat(ctx, o.Tenant, lobby.Reseat{Match: h.Match, Seat: h.Seat, ByOwner: true, Decide: func(was lobby.Sitting) (*pb.Assignment, error) {
		if was.GetOwner() != o.ID {
			return nil, errNoSeat
		}
		if was.GetKind() == controller {
			return nil, nil
		}
		return &pb.Assignment{
			Team: was.GetTeam(), Role: was.GetRole(), Kind: controller, Owner: o.ID, Settings: was.GetSettings(), OwnerControl: was.GetOwnerControl(),
		}, nil
	}})
	return err
}

// HandOverSeat gives a seat to one of its owner's commanders, in the way in which the studio had it played:
// no owner can bring an agent into a seat that was meant for a human or a policy.
func (s *Service) HandOverSeat(ctx context.Context, o Owner, req *pb.HandOverSeatRequest) (*pb.HandOverSeatResponse, error) {
	h, err := s.coachableSeat(ctx, o, req.GetTarget())
	if err != nil {
		return nil, err
	}
	last := cmp.Or(h.Commander, h.Benched)
	next := cmp.Or(req.GetCommander(), last)
	switch {
	case last == "":
		return nil, fault.New(fault.Forbidden, "the game has not opened this seat to a commander")
	case o.Seat != nil && next != last:
		return nil, errOneSeat
	case next == h.Commander:
		return &pb.HandOverSeatResponse{}, nil
	}
	c, err := s.own(ctx, Owner{Tenant: o.Tenant, Game: o.Game, ID: o.ID}, next)
	if err != nil {
		return nil, err
	}
	_, err = s.Lobby.Reseat(ctx, o.Tenant, lobby.Reseat{Match: h.Match, Seat: h.Seat, Commander: next, Owner: o.ID, ByOwner: true, Decide: func(was lobby.Sitting) (*pb.Assignment, error) {
		if was.GetOwner() != o.ID || cmp.Or(was.GetCommander(), was.Benched) != last {
			return nil, errNoSeat
		}
		kind := was.GivenAs
		if kind == matches.Policy && h.State != matches.StateWaiting {
			return nil, fault.New(fault.Forbidden, "this seat was given to a policy, and the one that starts a match is the only one that can play it")
		}
		if c.GetKind() == matches.Policy {
			kind = matches.Policy
		}
		return &pb.Assignment{
			Team: was.GetTeam(), Role: was.GetRole(), Kind: kind, Owner: o.ID, Commander: next,
			Settings: settings.Within(was.GetSettings(), c.GetSettings()), OwnerControl: was.GetOwnerControl(),
		}, nil
	}})
	return &pb.HandOverSeatResponse{}, err
}
