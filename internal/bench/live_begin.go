package bench

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	// A runner counts as waiting for this long after it last asked.
	idleFor = 3 * time.Second
	// abandonAfter, in seconds, is how long a live trial waits for a simulator that is busy or has died.
	abandonAfter = 120
)

// beginLive seats each live trial whose models' runners are all waiting, so that no clock runs for one that is away.
func (s *Service) beginLive(ctx context.Context, c *contest) error {
	for {
		idle, err := c.rows().ListIdleEntrants(ctx, db.ListIdleEntrantsParams{Series: c.id, Seconds: idleFor.Seconds()})
		if err != nil || len(idle) == 0 {
			return err
		}
		if _, err := simulation.Find(ctx, s.Store, s.Tenants, c.tenant, c.Terms.Game.ID, c.GameVersion); errors.Is(err, simulation.ErrNoSimulator) {
			return nil
		}
		// A runner whose last match is being played out by a bot can take the next, but not one whose match has yet to find a game.
		running, err := c.rows().ListRunningTrials(ctx, c.id)
		if err != nil {
			return err
		}
		for _, r := range running {
			idle = slices.DeleteFunc(idle, func(entrant string) bool { return !r.Taken && slices.Contains(r.Models, entrant) })
		}
		t, err := c.take(ctx, true, idle)
		if err != nil {
			return unlessOvertaken(err)
		}
		if err := s.seat(ctx, t); err != nil {
			return errors.Join(err, t.fail(ctx, fault.From(err).Message, false))
		}
		if err := s.follow(ctx, t); err != nil {
			return err
		}
	}
}

// seat creates a live trial's match. It counts in no ladder.
func (s *Service) seat(ctx context.Context, t *trial) error {
	game, err := s.Tenants.Version(ctx, t.tenant, t.Terms.Game.ID, t.GameVersion)
	if err != nil {
		return err
	}
	seats, err := t.seats(ctx, game)
	if err != nil {
		return err
	}
	shape := t.shape(game.Manifest)
	req := &pb.CreateMatchRequest{
		Game: t.Terms.Game.ID, Version: t.GameVersion, Clock: lobby.Lockstep, Seed: &shape.Seed, Hosted: t.hosted(), AbandonAfter: abandonAfter,
		Teams: shape.GetTeams(), Alliances: shape.GetAlliances(), Persistent: shape.GetPersistent(), DigestTicks: &shape.DigestTicks,
	}
	if t.Scenario(t.plan.Scenario).Realtime {
		req.Clock = lobby.Realtime
	}
	models := map[int]string{}
	for _, seat := range seats {
		a := &pb.Assignment{Team: seat.Team, Role: seat.Role, Kind: matches.Bot, Settings: seat.settings(game.Manifest)}
		side := strconv.Itoa(seat.side + 1)
		switch {
		case seat.policy != nil:
			a.Kind, a.Owner = matches.Policy, t.owner(side)
			a.Commander, err = s.enrolPolicy(ctx, t, side, seat)
		case seat.Plays == series.Live:
			if models[seat.side] == "" {
				_, roles := t.Lineup(t.plan.Sides[seat.side].Entrant).Model()
				models[seat.side], err = s.enrol(ctx, t.contest, side, &pb.CreateCommanderRequest{
					Roles: roles, Metadata: &pb.CommanderMetadata{Model: seat.Model},
					Settings: &pb.Settings{Scopes: &pb.Scopes{Granted: []string{settings.Act}}, Mandate: &pb.Mandate{WhenAbsent: settings.AbsentHold}},
				})
			}
			a.Kind, a.Owner, a.Commander = matches.Agent, t.owner(side), models[seat.side]
		}
		if err != nil {
			return err
		}
		req.Assignments = append(req.Assignments, a)
	}
	match, err := s.Lobby.CreateTrial(ctx, t.tenant, req, shape.GetOptions(), shape.GetMaxTicks())
	if err != nil {
		return err
	}
	t.row.Match = match.GetId()
	return t.renew(ctx)
}

func (s *Service) enrolPolicy(ctx context.Context, t *trial, side string, seat seat) (string, error) {
	id, err := s.enrol(ctx, t.contest, side, &pb.CreateCommanderRequest{Kind: matches.Policy, Roles: []string{seat.Role}})
	if err == nil {
		_, err = commanders.Library{Store: s.Store, Tenant: t.tenant, Commander: id, Role: seat.Role}.Choose(ctx, *seat.policy, matches.Pending)
	}
	return id, err
}

// open finds a live trial's match a game, and then gives its models their tasks.
func (s *Service) open(ctx context.Context, t *trial, match *pb.Match) error {
	if !t.hosted() {
		wake := func(topic string) { s.Wakeups.Wake(ctx, topic) }
		if err := simulation.Offer(ctx, s.Store, t.tenant, match, wake, nil); errors.Is(err, simulation.ErrNotTaken) {
			return nil
		} else if err != nil {
			return err
		}
	}
	defer s.Wakeups.Wake(ctx, t.topic())
	return t.store.Tx(ctx, t.tenant, func(q *db.Queries) error {
		for _, entrant := range t.row.Models {
			i := slices.IndexFunc(match.GetSeats(), func(s *pb.SeatState) bool {
				return s.GetSeat().GetTeam() == t.teamOf(entrant) && s.GetController() == matches.Agent
			})
			if i < 0 {
				continue
			}
			if err := q.AddTask(ctx, db.AddTaskParams{
				Task: store.NewID("t"), Series: t.id, Entrant: entrant, Number: t.row.Number, Attempt: t.row.Attempt, Commander: match.GetSeats()[i].GetCommander(),
			}); err != nil {
				return err
			}
		}
		t.row.Taken = true
		return t.renewIn(ctx, q)
	})
}
