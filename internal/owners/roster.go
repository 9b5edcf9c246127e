package owners

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
)

// maxCommanders is the most that an owner can make for themselves in one game, and the most that they are shown.
const maxCommanders = 50

// Roster lists the owner's commanders, oldest first.
func (s *Service) Roster(ctx context.Context, o Owner) ([]*pb.Commander, error) {
	if o.Seat != nil {
		return nil, errOneSeat
	}
	all, err := s.Commanders.List(ctx, o.Tenant, o.Game, o.ID, "", maxCommanders)
	if err != nil {
		return nil, err
	}
	return all, s.addURL(ctx, o, all...)
}

func (s *Service) addURL(ctx context.Context, o Owner, all ...*pb.Commander) error {
	site, err := s.Tenants.Site(ctx, o.Tenant)
	for _, c := range all {
		c.McpUrl = site.MCPURL(s.PublicURL, o.Game)
	}
	return err
}

// CreateCommander adds one that has no credential yet.
func (s *Service) CreateCommander(ctx context.Context, o Owner, req *pb.CreateCommanderRequest) (*pb.CreateCommanderResponse, error) {
	roster, err := s.Roster(ctx, o)
	switch {
	case err != nil:
		return nil, err
	case req.GetGame() != "" || req.GetOwner() != "":
		return nil, fault.New(fault.Invalid, "leave game and owner empty: the token names both")
	case len(roster) >= maxCommanders:
		return nil, fault.New(fault.QuotaExceeded, "you have %d commanders, which is the limit; retire one first", maxCommanders)
	}
	req = proto.CloneOf(req)
	req.Game, req.Owner = o.Game, o.ID
	c, err := s.Commanders.Enrol(ctx, o.Tenant, req)
	if err != nil {
		return nil, err
	}
	return &pb.CreateCommanderResponse{Commander: c}, s.addURL(ctx, o, c)
}

// UpdateCommander changes what the request sets. New settings also reach the seats that the commander holds.
func (s *Service) UpdateCommander(ctx context.Context, o Owner, req *pb.UpdateCommanderRequest) (*pb.UpdateCommanderResponse, error) {
	if _, err := s.coachable(ctx, o, req.GetCommander()); err != nil {
		return nil, err
	}
	c, err := s.Commanders.Update(ctx, o.Tenant, req)
	if err != nil {
		return nil, err
	}
	return &pb.UpdateCommanderResponse{Commander: c}, s.addURL(ctx, o, c)
}

// RotateCommanderToken makes a token, and revokes the last one.
func (s *Service) RotateCommanderToken(ctx context.Context, o Owner, req *pb.RotateCommanderTokenRequest) (*pb.RotateCommanderTokenResponse, error) {
	// With a new token, an owner could play the seat by hand.
	if _, err := s.coachable(ctx, o, req.GetCommander()); err != nil {
		return nil, err
	}
	token, err := s.Commanders.RotateToken(ctx, o.Tenant, req.GetCommander())
	return &pb.RotateCommanderTokenResponse{Token: token}, err
}

// RevokeCommanderTokens leaves a commander with no credential.
func (s *Service) RevokeCommanderTokens(ctx context.Context, o Owner, req *pb.RevokeCommanderTokensRequest) (*pb.RevokeCommanderTokensResponse, error) {
	if _, err := s.own(ctx, o, req.GetCommander()); err != nil {
		return nil, err
	}
	return &pb.RevokeCommanderTokensResponse{}, s.Commanders.RevokeTokens(ctx, o.Tenant, req.GetCommander())
}

// RevokeConnection signs one harness out.
func (s *Service) RevokeConnection(ctx context.Context, o Owner, req *pb.RevokeConnectionRequest) (*pb.RevokeConnectionResponse, error) {
	if _, err := s.own(ctx, o, req.GetCommander()); err != nil {
		return nil, err
	}
	return &pb.RevokeConnectionResponse{}, s.Commanders.RevokeConnection(ctx, o.Tenant, req.GetCommander(), req.GetConnection())
}

// MayConnect says why the owner cannot sign a harness in to a commander now.
func (s *Service) MayConnect(ctx context.Context, o Owner, commander string) error {
	_, err := s.coachable(ctx, o, commander)
	return err
}

// RetireCommander takes one out of the roster for good.
func (s *Service) RetireCommander(ctx context.Context, o Owner, req *pb.RetireCommanderRequest) (*pb.RetireCommanderResponse, error) {
	if _, err := s.own(ctx, o, req.GetCommander()); err != nil {
		return nil, err
	}
	return &pb.RetireCommanderResponse{}, s.Commanders.Retire(ctx, o.Tenant, req.GetCommander())
}
