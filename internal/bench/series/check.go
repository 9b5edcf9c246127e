package series

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

// Limits of a spec.
const (
	MaxTrials = 20_000

	maxEntrants, maxScenarios, maxRuns = 32, 100, 100
	maxTicks                           = 10_000_000
	maxSeconds                         = 24 * 60 * 60
	seedLimit                          = 1 << 53
)

var (
	defaultPracticeSeeds = Range{From: 1_000_000_000, Count: 1_000_000}
	validName            = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,47}$`)
)

// checker collects a spec's problems.
type checker struct {
	*Spec
	m        *manifest.Manifest
	problems []error
	// authors and players say whether any model writes policies, or plays live.
	authors, players bool
}

func (c *checker) demand(holds bool, format string, args ...any) bool {
	if !holds {
		c.problems = append(c.problems, invalid(format, args...))
	}
	return holds
}

func (c *checker) oneOf(field, value string, allowed ...string) bool {
	return c.demand(slices.Contains(allowed, value), "%s must be one of: %s", field, strings.Join(allowed, ", "))
}

func (c *checker) name(field, name string, taken map[string]bool) {
	c.demand(validName.MatchString(name), "%s.name must be 1 to 48 letters, digits, dots, hyphens and underscores, from a letter or digit", field)
	c.demand(name == "" || !taken[name], "%s.name is taken by an earlier one", field)
	taken[name] = true
}

func (c *checker) label(field, text string) {
	length := utf8.RuneCountInString(text)
	c.demand(length >= 1 && length <= 100 && !strings.ContainsFunc(text, unicode.IsControl), "%s must be 1 to 100 characters on one line", field)
}

// Check fills in a spec's defaults, and gives all of its problems at once. It builds no policy.
func Check(spec *Spec, m *manifest.Manifest) error {
	c := &checker{Spec: spec, m: m}
	c.label("name", c.Name)
	c.oneOf("track", c.Track, Bots, Policy, Live, Gauntlet)
	c.Permutations, c.Runs = cmp.Or(c.Permutations, "all"), cmp.Or(c.Runs, 1)
	c.oneOf("permutations", c.Permutations, "all", "rotations", "none")
	if c.demand(len(c.Entrants) >= 1 && len(c.Entrants) <= maxEntrants, "entrants must have 1 to %d entries", maxEntrants) &&
		c.demand(len(c.References) <= maxEntrants, "references may have %d entries at most", maxEntrants) {
		names := map[string]bool{}
		for i := range c.Entrants {
			c.entrant(fmt.Sprintf("entrants[%d]", i), &c.Entrants[i], names)
		}
		for i := range c.References {
			field := fmt.Sprintf("references[%d]", i)
			if c.demand(c.References[i].Model == nil, "%s can have no model: a reference is fixed", field) {
				c.entrant(field, &c.References[i], names)
			}
		}
	}
	c.demand(c.Track != Policy && c.Track != Live || c.authors || c.players, `the track %q needs an entrant with a model; without one, it is "bots"`, c.Track)
	c.budget()
	if c.demand(len(c.Scenarios) >= 1 && len(c.Scenarios) <= maxScenarios, "scenarios must have 1 to %d entries", maxScenarios) {
		names := map[string]bool{}
		for i := range c.Scenarios {
			c.scenario(fmt.Sprintf("scenarios[%d]", i), &c.Scenarios[i], names)
		}
		c.format()
	}
	return fault.Join(c.problems...)
}

func (c *checker) budget() {
	b := c.Budget
	if b == nil {
		c.demand(!c.authors && !c.players, "budget is needed with a model; give at least its seconds")
		c.demand(c.PracticeSeeds == nil, "practiceSeeds needs a budget")
		return
	}
	c.demand(b.Seconds >= 1 && b.Seconds <= maxSeconds, "budget.seconds must be 1 to %d", maxSeconds)
	c.demand(b.Tokens >= 0 && b.CostUSD >= 0 && b.PracticeTicks >= 0, "budget.tokens, costUsd and practiceTicks must not be negative")
	c.demand(b.PracticeRuns >= 0 && b.PracticeRuns <= 1_000_000, "budget.practiceRuns must be 0 to 1000000")
	c.PracticeSeeds = cmp.Or(c.PracticeSeeds, new(defaultPracticeSeeds))
	c.seedRange("practiceSeeds", *c.PracticeSeeds, seedLimit)
}

// format checks what depends on how many sides the scenarios have.
func (c *checker) format() {
	fewest, most := len(c.m.Teams.Values), 0
	for _, s := range c.Scenarios {
		fewest, most = min(fewest, len(s.Sides)), max(most, len(s.Sides))
	}
	solo := most == 1
	c.demand(solo || fewest > 1, "scenarios must all have one side, or all have several")
	if c.Track == Gauntlet {
		c.demand(solo == (len(c.References) == 0), "a gauntlet needs references, unless it is solo, and then it can have none")
	} else {
		c.demand(len(c.References) == 0, `references need the track "gauntlet"`)
		c.demand(len(c.Entrants) >= most, "a scenario has %d sides, so it needs as many entrants", most)
	}
	c.demand(c.Runs >= 1 && c.Runs <= maxRuns, "runs must be 1 to %d", maxRuns)
	c.demand(c.Runs <= 1 || c.authors && (solo || c.Track == Gauntlet), "runs above 1 need a model that authors, in a gauntlet or a solo series")

	// Settings that make the same schedule make the same hash.
	switch {
	case solo:
		c.Permutations = "none"
		c.demand(c.Rating == "", "a solo series has no rating")
		return
	case c.Permutations == "rotations" && (most == 2 || c.Track == Gauntlet):
		c.Permutations = "all"
	}
	if most == 2 {
		c.Rating = cmp.Or(c.Rating, Elo)
	}
	c.Rating = cmp.Or(c.Rating, WengLin)
	c.oneOf("rating", c.Rating, Elo, WengLin, TrueSkill)
	c.demand(c.Rating != Elo || most == 2, `the rating "elo" is only for matches of two sides`)
}
