package owners

import (
	"context"
	"slices"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

const (
	shownRuns = 5
	// consoleWait is how long a console waits for a match's holder before it shows what is stored.
	consoleWait = 2 * time.Second
)

// GetConsole returns the roster and, with a target, that seat as it is now.
func (s *Service) GetConsole(ctx context.Context, o Owner, req *pb.GetConsoleRequest) (console *pb.GetConsoleResponse, err error) {
	console = &pb.GetConsoleResponse{}
	if req.GetTarget() != nil || o.Seat != nil {
		h, err := s.coachableSeat(ctx, o, req.GetTarget())
		if err != nil {
			return nil, err
		}
		if console.Seat, err = s.seatConsole(ctx, o, h); err != nil {
			return nil, err
		}
		if o.Seat != nil {
			console.Seats = append(console.Seats, heldSeat(h))
			return console, nil
		}
	}
	roster, err := s.Roster(ctx, o)
	if err != nil {
		return nil, err
	}
	held, err := s.Lobby.HeldBy(ctx, o.Tenant, o.Game, o.ID)
	if err != nil {
		return nil, err
	}
	for _, h := range held {
		console.Seats = append(console.Seats, heldSeat(h))
	}
	for _, c := range roster {
		shown, err := s.commanderConsole(ctx, o.Tenant, c, closedTo(held, c.GetId()))
		if err != nil {
			return nil, err
		}
		console.Commanders = append(console.Commanders, shown)
	}
	return console, nil
}

func heldSeat(h lobby.Held) *pb.HeldSeat {
	return &pb.HeldSeat{Target: h.Target(), Controller: h.Controller, LastCommander: h.Benched, State: h.State, Closed: h.SeenMore}
}

func (s *Service) commanderConsole(ctx context.Context, t store.Tenant, c *pb.Commander, closed bool) (shown *pb.CommanderConsole, err error) {
	shown = &pb.CommanderConsole{Commander: c, Closed: closed}
	if shown.HasToken, err = s.Store.For(t).HasCommanderToken(ctx, c.GetId()); err != nil {
		return nil, err
	}
	if shown.Connections, err = s.Commanders.Connections(ctx, t, c.GetId()); err != nil {
		return nil, err
	}
	ids := make([]string, len(shown.Connections))
	for i, connection := range shown.Connections {
		ids[i] = connection.GetId()
	}
	var active []bool
	shown.Active, active = s.Commanders.Active(ctx, t, c.GetId(), ids)
	for i, connection := range shown.Connections {
		connection.Active = active[i]
	}
	if shown.Reservations, err = s.Commanders.Reservations(ctx, t, c); err != nil || closed {
		return shown, err
	}
	if shown.Approvals, err = s.Commanders.Awaited(ctx, t, c.GetId()); err != nil {
		return nil, err
	}
	shown.PracticeRuns, err = s.Practice.Recent(ctx, t, c.GetId(), shownRuns)
	return shown, err
}

func (s *Service) seatConsole(ctx context.Context, o Owner, h lobby.Held) (*pb.SeatConsole, error) {
	console, err := s.liveSeat(ctx, o.Tenant, h)
	if err != nil {
		return nil, err
	}
	if console.Target = h.Target(); h.Commander == "" {
		return console, nil
	}
	awaited, err := s.Commanders.Awaited(ctx, o.Tenant, h.Commander)
	if err != nil {
		return nil, err
	}
	console.Approvals = append(console.Approvals, slices.DeleteFunc(awaited, func(a *pb.Approval) bool { return a.GetRole() != h.Seat.Role })...)
	console.Usage, err = s.Commanders.Usage(ctx, o.Tenant, h.Commander, h.Match, h.Seat.Role)
	return console, err
}

// liveSeat asks the match's holder. A console must not wake a match, and must work while no worker does.
func (s *Service) liveSeat(ctx context.Context, t store.Tenant, h lobby.Held) (*pb.SeatConsole, error) {
	asleep, err := s.Lobby.Asleep(ctx, t, h.Match)
	if err != nil {
		return nil, err
	}
	if !asleep {
		timed, cancel := context.WithTimeout(ctx, consoleWait)
		defer cancel()
		caller := matches.Caller{Seat: h.Seat, Commander: h.Commander, Revision: h.Revision}
		if console, err := cluster.Console.Call(timed, s.Router, cluster.Address{Tenant: t, Match: h.Match}, caller); err == nil {
			return console, nil
		} else if fault.Is(err, fault.NotInMatch) {
			return nil, errNoSeat
		}
	}
	return s.Lobby.Console(ctx, t, h.Match, h.Seat, h.Commander)
}
