package player

import (
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
)

// readApprovals puts moves first, since they have a deadline. An id always stands for the same code, so each is read once.
func (p *view) readApprovals() error {
	waiting := p.shown.GetApprovals()
	if len(p.seats) > 0 {
		// A seat is read more often than the roster.
		waiting = slices.DeleteFunc(slices.Clone(waiting), func(a *pb.Approval) bool {
			return slices.ContainsFunc(p.seats, func(s *pb.SeatConsole) bool { return s.GetTarget().GetRole() == a.GetRole() })
		})
		for _, s := range p.seats {
			waiting = append(waiting, s.GetApprovals()...)
		}
	}
	var moves, policies []*pb.Approval
	for _, a := range waiting {
		known := slices.IndexFunc(p.approvals, func(b *pb.Approval) bool { return b.GetId() == a.GetId() })
		switch {
		case a.GetExpiresAt() != nil:
			moves = append(moves, a)
		case known >= 0:
			policies = append(policies, p.approvals[known])
		case p.tab != playTab:
			policies = append(policies, a)
		default:
			read, err := p.owners.ReadApproval(p.Context(), p.Player.Owner, &pb.ReadApprovalRequest{Commander: p.id(), Approval: a.GetId()})
			if err == nil {
				policies = append(policies, read.GetApproval())
			} else if fault.Is(err, fault.Internal) || fault.Is(err, fault.Forbidden) {
				return err
			}
		}
	}
	p.approvals = slices.Concat(moves, policies)
	return nil
}

func (p *view) answer() error {
	verdict := p.posted.Get("verdict")
	if verdict != "approved" && verdict != "declined" {
		return fault.New(fault.Invalid, "choose Approve or Decline")
	}
	_, err := p.owners.ResolveApproval(p.Context(), p.Player.Owner, &pb.ResolveApprovalRequest{
		Commander: p.id(), Approval: p.posted.Get("approval"), Approve: verdict == "approved",
	})
	return p.done(err, verdict, p.here())
}
