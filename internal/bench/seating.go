package bench

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/surface"
)

// seat is who drives one seat of a trial.
type seat struct {
	matches.SeatID
	side int
	series.Driver
	// policy is nil for a bot, a live model, and a role that its author left without one.
	policy *matches.SavedPolicy
}

// seats lists a trial's seats in the manifest's order.
func (t *trial) seats(ctx context.Context, game *surface.Surface) (all []seat, err error) {
	policies := make([]map[string]matches.SavedPolicy, len(t.plan.Sides))
	for i, side := range t.plan.Sides {
		if policies[i], err = t.policies(ctx, game, side); err != nil {
			return nil, err
		}
	}
	for _, team := range t.teams(game.Manifest) {
		side := t.sideOf(team)
		lineup := t.Lineup(t.plan.Sides[side].Entrant)
		for _, role := range game.Manifest.Roles.Values {
			s := seat{SeatID: matches.SeatID{Team: team, Role: role}, side: side, Driver: lineup.Roles[role]}
			if p, has := policies[side][role]; has {
				s.policy = &p
			}
			all = append(all, s)
		}
	}
	return all, nil
}

// settings leave a seat whose policy or model has failed to the weakest bot.
func (s seat) settings(m *manifest.Manifest) *pb.Settings {
	return &pb.Settings{BotLevel: new(cmp.Or(s.Bot, m.Opponents.Values[0]))}
}

func (t *trial) sideOf(team string) int {
	return slices.IndexFunc(t.plan.Sides, func(s series.Side) bool { return slices.Contains(s.Teams, team) })
}

func (t *trial) teams(m *manifest.Manifest) []string {
	return slices.DeleteFunc(slices.Clone(m.Teams.Values), func(team string) bool { return t.sideOf(team) < 0 })
}

// shape is the trial's match, but for its seats.
func (t *trial) shape(m *manifest.Manifest) *pb.Match {
	scenario := t.Scenario(t.plan.Scenario)
	shape := &pb.Match{Seed: t.plan.Seed, Options: string(scenario.Options), Teams: t.teams(m), MaxTicks: scenario.MaxTicks}
	if t.Replays {
		shape.DigestTicks = int64(m.TickRate)
	}
	for i, side := range t.plan.Sides {
		if len(side.Teams) > 1 {
			shape.Alliances = append(shape.Alliances, &pb.Alliance{Name: "side." + strconv.Itoa(i+1), Teams: side.Teams})
		}
	}
	if scenario.Persistent {
		// An episode is replayed from its seed, so it needs no checkpoint.
		shape.Persistent = &pb.Persistence{CheckpointTicks: scenario.MaxTicks + 1, Checkpoints: 2}
	}
	return shape
}
