package owners

import (
	"cmp"
	"context"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

// subject is a commander that an owner may coach, reached by its id or through a seat.
type subject struct {
	commander, match string
	// role is set if it was reached through a seat, and roles otherwise.
	role  string
	roles []string
}

func (s *Service) subject(ctx context.Context, o Owner, commander string, target *pb.Target) (subject, error) {
	if target == nil && o.Seat == nil {
		c, err := s.coachable(ctx, o, commander)
		return subject{commander: c.GetId(), match: c.GetMatch(), roles: c.GetRoles()}, err
	}
	h, err := s.coachableSeat(ctx, o, target)
	if err == nil && (h.Commander == "" || commander != "" && commander != h.Commander) {
		err = fault.New(fault.NotFound, "no such commander sits in that seat")
	}
	return subject{commander: h.Commander, match: h.Match, role: h.Seat.Role}, err
}

// ReadApproval returns a request that waits, with what it is about.
func (s *Service) ReadApproval(ctx context.Context, o Owner, req *pb.ReadApprovalRequest) (*pb.ReadApprovalResponse, error) {
	who, err := s.subject(ctx, o, req.GetCommander(), req.GetTarget())
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(req.GetApproval(), matches.MovePrefix) {
		approval, err := s.Commanders.Review(ctx, o.Tenant, commanders.Request{Commander: who.commander, Role: who.role, ID: req.GetApproval()})
		return &pb.ReadApprovalResponse{Approval: approval}, err
	}
	held, err := s.Lobby.HeldBy(ctx, o.Tenant, o.Game, o.ID)
	for _, h := range held {
		if h.Commander != who.commander || who.role != "" && who.role != h.Seat.Role {
			continue
		}
		console, err := s.liveSeat(ctx, o.Tenant, h)
		if err != nil {
			return nil, err
		}
		if moves := console.GetApprovals(); len(moves) > 0 && moves[0].GetId() == req.GetApproval() {
			return &pb.ReadApprovalResponse{Approval: moves[0]}, nil
		}
	}
	return nil, cmp.Or(err, error(matches.ErrNoApproval))
}

// ResolveApproval approves or declines a request.
func (s *Service) ResolveApproval(ctx context.Context, o Owner, req *pb.ResolveApprovalRequest) (*pb.ResolveApprovalResponse, error) {
	who, err := s.subject(ctx, o, req.GetCommander(), req.GetTarget())
	switch {
	case err != nil:
	case !strings.HasPrefix(req.GetApproval(), matches.MovePrefix):
		err = s.Commanders.Answer(ctx, o.Tenant, commanders.Request{Commander: who.commander, Role: who.role, ID: req.GetApproval()}, req.GetApprove())
	case who.match == "":
		err = matches.ErrNoApproval
	default:
		_, err = cluster.AnswerMove.Call(ctx, s.Router, cluster.Address{Tenant: o.Tenant, Match: who.match},
			matches.MoveAnswer{Commander: who.commander, Role: who.role, ID: req.GetApproval(), Approve: req.GetApprove()})
	}
	return &pb.ResolveApprovalResponse{}, err
}
