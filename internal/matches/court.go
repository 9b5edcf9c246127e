package matches

import (
	"maps"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/fault"
)

// court turns a studio's request into outcomes, or says why it is impossible.
type court struct {
	sides          Sides
	teams, running []string
}

func (c court) decide(req RuleRequest) (teams []TeamStanding, err error) {
	switch outcomes, placements := len(req.Outcomes) > 0, len(req.Placements) > 0; {
	case req.Forfeit != "":
		return c.forfeit(req.Forfeit)
	case req.Draw && !outcomes && !placements:
		for _, team := range c.running {
			teams = append(teams, TeamStanding{Team: team, Outcome: Draw})
		}
		return teams, nil
	case !req.Draw && outcomes && !placements:
		return c.byOutcome(req.Outcomes)
	case !req.Draw && !outcomes && placements:
		return c.byPlacement(req.Placements)
	default:
		return nil, fault.New(fault.Invalid, "give exactly one of draw, outcomes and placements")
	}
}

func (c court) forfeit(loser string) ([]TeamStanding, error) {
	if !slices.Contains(c.running, loser) {
		return nil, fault.New(fault.Invalid, "team must be one that is still running: %s", strings.Join(c.running, ", "))
	}
	teams := []TeamStanding{{Team: loser, Outcome: Loss, Forfeited: true}}
	rest := slices.DeleteFunc(slices.Clone(c.running), func(team string) bool { return team == loser })
	if slices.ContainsFunc(rest, func(team string) bool { return c.sides.Opposed(team, rest[0]) || !c.sides.Opposed(team, loser) }) {
		return teams, nil
	}
	for _, team := range rest {
		teams = append(teams, TeamStanding{Team: team, Outcome: Win})
	}
	return teams, nil
}

func (c court) byOutcome(asked map[string]string) (teams []TeamStanding, err error) {
	outcomes, err := spread(c, "outcomes", asked)
	if err != nil {
		return nil, err
	}
	for _, team := range c.running {
		if !slices.Contains([]string{Win, Loss, Draw}, outcomes[team]) {
			return nil, fault.New(fault.Invalid, `outcomes must give %s "win", "loss" or "draw"`, team)
		}
		teams = append(teams, TeamStanding{Team: team, Outcome: outcomes[team]})
	}
	return teams, nil
}

func (c court) byPlacement(asked map[string]int32) (teams []TeamStanding, err error) {
	places, err := spread(c, "placements", asked)
	if err != nil {
		return nil, err
	}
	best := slices.Min(slices.Collect(maps.Values(places)))
	if best < 1 {
		return nil, fault.New(fault.Invalid, "placements count from 1")
	}
	for _, team := range c.running {
		outcome := Win
		if places[team] > best {
			outcome = Loss
		} else if slices.ContainsFunc(c.running, func(other string) bool { return places[other] == best && c.sides.Opposed(team, other) }) {
			outcome = Draw
		}
		teams = append(teams, TeamStanding{Team: team, Outcome: outcome, Placing: places[team]})
	}
	return teams, nil
}

// spread gives each running team the value that names it or its alliance.
func spread[V comparable](c court, field string, asked map[string]V) (map[string]V, error) {
	values := map[string]V{}
	for _, name := range slices.Sorted(maps.Keys(asked)) {
		named := func(team string) bool { return team == name || c.sides.Of(team) == name }
		if !slices.ContainsFunc(c.teams, named) {
			return nil, fault.New(fault.Invalid, "%s names %.48q, which is no team or alliance of this match", field, name)
		}
		if !slices.ContainsFunc(c.running, named) {
			return nil, fault.New(fault.Conflict, "%s names %s, which is out already", field, name)
		}
		for _, team := range c.running {
			if _, twice := values[team]; twice && named(team) {
				return nil, fault.New(fault.Invalid, "%s names %s twice: by itself and by its alliance", field, team)
			} else if named(team) {
				values[team] = asked[name]
			}
		}
	}
	for i, team := range c.running {
		if _, given := values[team]; !given {
			return nil, fault.New(fault.Invalid, "%s leaves out %s, which is still running", field, team)
		}
		for _, ally := range c.running[:i] {
			if !c.sides.Opposed(team, ally) && values[team] != values[ally] {
				return nil, fault.New(fault.Invalid, "%s must be the same for the allies %s and %s", field, ally, team)
			}
		}
	}
	return values, nil
}
