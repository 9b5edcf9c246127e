package commanders

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// keptConnections is how many a commander can have. One more revokes the oldest.
const keptConnections = 20

// Grant is what an owner has consented to.
type Grant struct {
	Commander string
	Roles     []string
	// VerifiedDomain is empty unless the client is known by a metadata document.
	ClientID, ClientName, VerifiedDomain string
	// Life is how long the connection lasts unless it is renewed.
	Life time.Duration
}

// Connect makes a connection, in one transaction with whatever its tokens need.
func (s *Service) Connect(ctx context.Context, t store.Tenant, g Grant, tokens func(q *db.Queries, connection string) error) error {
	return s.change(ctx, t, g.Commander, func(q *db.Queries, c locked) error {
		if c.Name == nil {
			return errNotFound
		}
		if c.Kind != matches.Agent || len(g.Roles) == 0 || slices.ContainsFunc(g.Roles, func(role string) bool { return !slices.Contains(c.Roles, role) }) {
			return fault.New(fault.Conflict, `a connection needs a commander of kind "agent", and some of its roles`)
		}
		if _, err := q.PruneConnections(ctx, db.PruneConnectionsParams{Commander: c.ID, Keep: keptConnections - 1}); err != nil {
			return err
		}
		id := store.NewID("con")
		if err := q.CreateConnection(ctx, db.CreateConnectionParams{
			Connection: id, Commander: c.ID, Roles: g.Roles, ClientID: g.ClientID, ClientName: g.ClientName,
			VerifiedDomain: g.VerifiedDomain, Seconds: g.Life.Seconds(),
		}); err != nil {
			return err
		}
		return tokens(q, id)
	})
}

// RevokeConnection ends a connection with all of its tokens and open waits.
func (s *Service) RevokeConnection(ctx context.Context, t store.Tenant, commander, connection string) error {
	return s.change(ctx, t, commander, func(q *db.Queries, _ locked) error {
		deleted, err := q.DeleteConnection(ctx, db.DeleteConnectionParams{Connection: connection, Commander: commander})
		if err == nil && deleted == 0 {
			return fault.New(fault.NotFound, "the commander has no such connection")
		}
		return err
	})
}

// Connections lists a commander's, newest first.
func (s *Service) Connections(ctx context.Context, t store.Tenant, commander string) (all []*pb.Connection, err error) {
	rows, err := s.Store.For(t).ListConnections(ctx, commander)
	for _, row := range rows {
		all = append(all, &pb.Connection{
			Id: row.ID, ClientName: row.ClientName, VerifiedDomain: row.VerifiedDomain, Roles: row.Roles, CreatedAt: timestamppb.New(row.CreatedAt),
		})
	}
	return all, err
}
