package series

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/policyrunner"
)

// Tracks.
const (
	// Bots has no model: bots and ready policies all play each other.
	Bots = "bots"
	// Policy has each model author policies, which then play the held-out seeds without it.
	Policy = "policy"
	// Live has each model play its matches itself.
	Live = "live"
	// Gauntlet has each entrant play only the references.
	Gauntlet = "gauntlet"
)

// Rating systems. A solo series has none.
const (
	Elo       = "elo"
	WengLin   = "weng-lin"
	TrueSkill = "trueskill"
)

// Spec is a series as a studio writes it.
type Spec struct {
	Name string `json:"name"`
	Game string `json:"game"`
	// Version is by default the promoted one.
	Version    string     `json:"version,omitzero"`
	Track      string     `json:"track"`
	Entrants   []Entrant  `json:"entrants"`
	References []Entrant  `json:"references,omitzero"`
	Scenarios  []Scenario `json:"scenarios"`
	// Permutations is "all" (the default), "rotations" or "none".
	Permutations string `json:"permutations,omitzero"`
	// Runs above 1 make a campaign: each model authors that many times, independently.
	Runs          int         `json:"runs,omitzero"`
	Budget        *Budget     `json:"budget,omitzero"`
	PracticeSeeds *Range      `json:"practiceSeeds,omitzero"`
	Rating        string      `json:"rating,omitzero"`
	Replays       *bool       `json:"replays,omitzero"`
	Guardrails    []Guardrail `json:"guardrails,omitzero"`
}

// Entrant plays a whole side. Each role goes to the first of these that names it: the model, Policies, the
// pool, Policy, and the bot.
type Entrant struct {
	Name     string                            `json:"name"`
	Model    *Model                            `json:"model,omitzero"`
	Policies map[string]*policyrunner.Artifact `json:"policies,omitzero"`
	Pool     []string                          `json:"pool,omitzero"`
	Policy   *policyrunner.Artifact            `json:"policy,omitzero"`
	// Bot is by default the weakest.
	Bot string `json:"bot,omitzero"`
}

// Model is an entrant that a runner plays for, wherever its key is.
type Model struct {
	// Name is the provider's name for it.
	Name string `json:"name"`
	// Plays is Policy or Live. Only a gauntlet has the choice, and its default is Policy.
	Plays string `json:"plays,omitzero"`
	// Roles are by default all.
	Roles []string `json:"roles,omitzero"`
}

// Scenario is one kind of match, played on each of its held-out seeds.
type Scenario struct {
	Name string `json:"name,omitzero"`
	// Give one of Seeds and SeedRange. A frozen scenario has only Seeds.
	Seeds     []int64        `json:"seeds,omitzero"`
	SeedRange *Range         `json:"seedRange,omitzero"`
	Options   jsontext.Value `json:"options,omitzero"`
	// Sides are the teams that play, grouped into alliances. By default each of the manifest's stands alone.
	Sides    [][]string `json:"sides,omitzero"`
	MaxTicks int64      `json:"maxTicks"`
	// Persistent plays an episode of a world that has no outcome. MaxTicks is its time box.
	Persistent bool `json:"persistent,omitzero"`
	// Realtime makes the game run on while a live model thinks.
	Realtime bool `json:"realtime,omitzero"`
}

// Range is Count seeds in a row.
type Range struct {
	From  int64 `json:"from"`
	Count int64 `json:"count"`
}

// Has reports whether a seed is in the range.
func (r Range) Has(seed int64) bool { return seed >= r.From && seed-r.From < r.Count }

// Budget is what every model gets for each task: an authoring run, or one live match. Zero is no limit, but for Seconds.
type Budget struct {
	Seconds       int     `json:"seconds"`
	Tokens        int64   `json:"tokens,omitzero"`
	CostUSD       float64 `json:"costUsd,omitzero"`
	PracticeRuns  int     `json:"practiceRuns,omitzero"`
	PracticeTicks int64   `json:"practiceTicks,omitzero"`
}

// Guardrail is a bound on a metric. Package results knows their names, and checks and judges them.
type Guardrail struct {
	Metric      string         `json:"metric"`
	Scope       GuardrailScope `json:"scope,omitzero"`
	Aggregation string         `json:"aggregation"`
	Comparator  string         `json:"comparator"`
	Threshold   *float64       `json:"threshold"`
}

// GuardrailScope narrows a guardrail to some sides of some trials. An empty member is any.
type GuardrailScope struct {
	Entrant  string `json:"entrant,omitzero"`
	Opponent string `json:"opponent,omitzero"`
	Scenario string `json:"scenario,omitzero"`
	Team     string `json:"team,omitzero"`
}
