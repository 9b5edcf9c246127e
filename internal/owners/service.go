package owners

import (
	"context"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/practice"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/secret"
	"github.com/seatline/seatline/internal/tenants"
)

// Owner is a player who has been authenticated for one game.
type Owner struct {
	Tenant   store.Tenant
	Game, ID string
	// Seat is set for a human token, which reaches nothing else.
	Seat *pb.Target
}

// Service is safe for concurrent use.
type Service struct {
	Store      *store.Store
	Tenants    *tenants.Service
	Commanders *commanders.Service
	Lobby      *lobby.Service
	Practice   *practice.Service
	Router     *cluster.Router
	PublicURL  string
}

// AuthenticateSeat finds a human token.
func (s *Service) AuthenticateSeat(ctx context.Context, token string) (Owner, error) {
	kind, t, digest, _ := secret.Parse(token)
	if kind == secret.HumanToken {
		row, err := s.Store.For(t).FindHumanToken(ctx, digest)
		if !store.IsNotFound(err) {
			return Owner{Tenant: t, Game: row.Game, ID: row.Owner, Seat: &pb.Target{Match: row.Match, Team: row.Team, Role: row.Role}}, err
		}
	}
	return Owner{}, fault.New(fault.BadToken, "this human token is unknown, or its seat is no longer its owner's")
}
