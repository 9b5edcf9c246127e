package lobby

import (
	"context"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// Held is a seat that an owner holds in an open match.
type Held struct {
	Match             string
	Seat              matches.SeatID
	Controller, State string
	// Benched is the commander that the owner took the seat from.
	Commander, Benched string
	Hosted             bool
	// Revision is that of the match's roster.
	Revision int64
	// SeenMore means that the owner has had a seat on an opposing side, a view of one, or the observer's.
	SeenMore bool
}

// Target names the seat as the owner API does.
func (h Held) Target() *pb.Target {
	return &pb.Target{Match: h.Match, Team: h.Seat.Team, Role: h.Seat.Role, Commander: h.Commander}
}

// HeldBy lists an owner's seats in a game.
func (s *Service) HeldBy(ctx context.Context, t store.Tenant, game, owner string) (all []Held, err error) {
	rows, err := s.Store.For(t).ListOwnerSeats(ctx, owner)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if row.Game != game {
			continue
		}
		coach, err := seenMore(row.Shape, row.Seen, row.Team)
		if err != nil {
			return nil, err
		}
		all = append(all, Held{
			Match: row.Match, Seat: matches.SeatID{Team: row.Team, Role: row.Role}, Controller: row.Controller, State: row.State,
			Commander: store.Value(row.Commander), Benched: store.Value(row.Benched), Hosted: row.Hosted, Revision: row.Revision,
			SeenMore: coach,
		})
	}
	return all, nil
}

// seenMore reports whether some of the teams that an owner has seen, in a match of a stored shape, oppose their own.
func seenMore(storedShape []byte, seen []string, own string) (bool, error) {
	shape, err := decodeShape(storedShape)
	sides := matches.SidesOf(shape.GetAlliances())
	return slices.ContainsFunc(seen, func(team string) bool { return sides.Opposed(team, own) }), err
}
