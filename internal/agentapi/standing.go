package agentapi

import (
	"context"
	"time"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
)

const peekTimeout = time.Second

// standingReader finds how a seat stands, without making its agent present.
type standingReader func(context.Context, *commanders.Agent, *commanders.Seat) (matches.Standing, error)

// liveStanding asks a match that is awake. Its row answers for one that sleeps, has just ended, or is slow to reach.
func (e *edge) liveStanding(ctx context.Context, agent *commanders.Agent, seat *commanders.Seat) (matches.Standing, error) {
	if asleep, err := e.Commanders.Store.For(agent.Tenant).IsAsleep(ctx, seat.Match); err == nil && !asleep {
		ctx, cancel := context.WithTimeout(ctx, peekTimeout)
		defer cancel()
		if standing, err := cluster.Peek.Call(ctx, e.Router, cluster.Address{Tenant: agent.Tenant, Match: seat.Match}, seat.Caller); err == nil {
			return standing, nil
		}
	}
	return e.storedStanding(ctx, agent, seat)
}

// storedStanding is as of the match's last save.
func (e *edge) storedStanding(ctx context.Context, agent *commanders.Agent, seat *commanders.Seat) (matches.Standing, error) {
	row, err := e.Commanders.Store.For(agent.Tenant).GetMatch(ctx, seat.Match)
	if err != nil {
		return matches.Standing{}, err
	}
	saved, err := lobby.Snapshot(row)
	standing := matches.Standing{Started: saved.Started, Tick: row.Tick, Outcome: matches.Running}
	for _, team := range saved.Standings {
		if team.Team == seat.Seat.Team {
			standing.Outcome = team.Outcome
		}
	}
	for _, stored := range saved.Seats {
		if stored.Seat == seat.Seat && stored.Commander == seat.Commander {
			standing.Decision = stored.Decision
		}
	}
	return standing, err
}
