package series

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
)

const maxOptionsBytes = 64 << 10

func (c *checker) scenario(field string, s *Scenario, names map[string]bool) {
	c.name(field, s.Name, names)
	c.demand(s.MaxTicks >= 1 && s.MaxTicks <= maxTicks, "%s.maxTicks must be 1 to %d", field, maxTicks)
	c.demand(!s.Realtime || c.players, "%s.realtime needs a model that plays live", field)
	options, err := settings.CleanJSON("options", c.m.MatchOptions, string(s.Options), maxOptionsBytes)
	if s.Options, c.problems = nil, append(c.problems, fault.Under(field, err)); options != "" {
		s.Options = jsontext.Value(options)
	}
	c.seeds(field, s)
	c.sides(field, s)
}

func (c *checker) seedRange(field string, r Range, most int64) bool {
	return c.demand(r.Count >= 1 && r.Count <= most, "%s.count must be 1 to %d", field, most) &&
		c.demand(r.From >= 0 && r.From <= seedLimit-r.Count, "%s must lie within 0 to 2^53-1", field)
}

func (c *checker) seeds(field string, s *Scenario) {
	if !c.demand((len(s.Seeds) > 0) != (s.SeedRange != nil), "%s needs either seeds or a seedRange", field) {
		return
	}
	if r := s.SeedRange; r != nil && c.seedRange(field+".seedRange", *r, MaxTrials) {
		for i := range r.Count {
			s.Seeds = append(s.Seeds, r.From+i)
		}
	}
	s.SeedRange = nil
	seen := map[int64]bool{}
	for _, seed := range s.Seeds {
		practised := c.PracticeSeeds != nil && c.PracticeSeeds.Has(seed)
		if !c.demand(seed >= 0 && seed < seedLimit, "%s.seeds must each be 0 to 2^53-1", field) ||
			!c.demand(!seen[seed], "%s.seeds has %d twice", field, seed) ||
			!c.demand(!practised, "%s has the seed %d, which is among the practiceSeeds and so is not held out", field, seed) ||
			!c.demand(seed != 0 || !c.authors, "%s has the seed 0, on which every deploy is probed, so it is not held out", field) {
			return
		}
		seen[seed] = true
	}
}

func (c *checker) sides(field string, s *Scenario) {
	if len(s.Sides) == 0 {
		for _, team := range c.m.Teams.Values {
			s.Sides = append(s.Sides, []string{team})
		}
	}
	seen := map[string]bool{}
	for i, side := range s.Sides {
		if !c.demand(len(side) > 0, "%s.sides[%d] has no team", field, i) ||
			!c.demand(len(side) == 1 || !c.players, "%s.sides[%d] has several teams, and a live model can play only one", field, i) {
			return
		}
		for _, team := range side {
			if !c.oneOf("each team in "+field+".sides", team, c.m.Teams.Values...) || !c.demand(!seen[team], "%s.sides has the team %s twice", field, team) {
				return
			}
			seen[team] = true
		}
		slices.Sort(side)
	}
	c.demand(!s.Persistent || len(s.Sides) == 1, "%s is persistent, so it has no outcome, and can have only one side", field)
}
