package commanders

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Reserved is a seat that an agent has been promised.
type Reserved struct {
	Seat matches.SeatID
	// Summary is JSON that fits the manifest's lobby, or empty.
	Summary string
	// Told means that a wait has shown it.
	Told bool
}

// Reserved returns the reservation of an agent's role, or nil.
func (s *Service) Reserved(ctx context.Context, a *Agent, role string) (*Reserved, error) {
	rows, err := s.Store.For(a.Tenant).ListReservations(ctx, a.Commander)
	for _, row := range rows {
		if row.Role == role {
			return &Reserved{Seat: matches.SeatID{Team: row.Team, Role: role}, Summary: row.Lobby, Told: row.Told}, nil
		}
	}
	return nil, err
}

// TellReserved notes that the agent has been shown its role's reservation.
func (s *Service) TellReserved(ctx context.Context, a *Agent, role string) error {
	return s.Store.For(a.Tenant).TellReservation(ctx, db.TellReservationParams{Commander: a.Commander, Role: role})
}

// Harness is what a card says runs a commander: a verified domain, or else the owner's word, or else the client's.
func Harness(stated, clientName, verifiedDomain string) (harness string, verified bool) {
	return cmp.Or(verifiedDomain, stated, clientName), verifiedDomain != ""
}

// Reservations says how ready a commander is for each seat that it has been promised.
func (s *Service) Reservations(ctx context.Context, t store.Tenant, c *pb.Commander) (all []*pb.Reservation, err error) {
	rows, err := s.Store.For(t).ListReservations(ctx, c.GetId())
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	promoted, err := s.Tenants.Resolve(ctx, t, c.GetGame(), "")
	if err != nil {
		return nil, err
	}
	connections, err := s.Connections(ctx, t, c.GetId())
	if err != nil {
		return nil, err
	}
	hasToken, err := s.Store.For(t).HasCommanderToken(ctx, c.GetId())
	if err != nil {
		return nil, err
	}
	active, _ := s.Active(ctx, t, c.GetId(), nil)
	for _, row := range rows {
		library, err := Library{s.Store, t, c.GetId(), row.Role}.Report(ctx, promoted.PolicyHash)
		if err != nil {
			return nil, err
		}
		seat := matches.Prospect{
			Occupant: matches.Occupant{
				Controller: c.GetKind(), Settings: c.GetSettings(), Ready: row.Marked, Credentialed: hasToken,
				Harness: c.GetMetadata().GetHarness(), Model: c.GetMetadata().GetModel(),
			},
			Present: active, Library: library.PolicyReport,
		}
		if i := slices.IndexFunc(connections, func(n *pb.Connection) bool { return slices.Contains(n.GetRoles(), row.Role) }); i >= 0 {
			seat.Harness, seat.HarnessVerified = Harness(seat.Harness, connections[i].GetClientName(), connections[i].GetVerifiedDomain())
			seat.Credentialed = true
		}
		state := seat.State()
		all = append(all, &pb.Reservation{
			Commander: c.GetId(), Seat: &pb.Seat{Team: row.Team, Role: row.Role}, Readiness: state.GetReadiness(), Card: state.GetCard(),
			ExpiresAt: timestamppb.New(row.ExpiresAt),
		})
	}
	return all, nil
}
