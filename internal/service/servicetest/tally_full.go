package servicetest

import (
	"hash/fnv"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/sdk/go/game"
)

// FullVersion is the version of [FullManifest].
const FullVersion = "full"

// FullManifest is [Manifest] with every mode and optional member, and a third team, green.
// A lead can signal "help" (with n) to a wing, and either role "rally" to the other.
func FullManifest(oldNew ...string) string {
	const score = `{"t": "int", "min": 0, "max": 1000000000}`
	return strings.NewReplacer(oldNew...).Replace(Manifest(
		`"version": "1"`, `"version": "`+FullVersion+`"`,
		`["red", "blue"]`, `["red", "blue", "green"]`,
		`"matchOptions": {"t": "obj", "fields": {`, `"matchOptions": {"t": "obj", "fields": {
    "turns": {"t": "opt", "item": {"t": "bool"}},
    "rules": {"t": "opt", "item": {"t": "obj", "fields": {"low": {"t": "opt", "item": `+score+`}, "high": {"t": "opt", "item": `+score+`}}}},
    "map": {"t": "opt", "item": {"t": "obj", "merge": "replace", "fields": {"width": {"t": "opt", "item": `+score+`}, "height": {"t": "opt", "item": `+score+`}}}},
    `,
		`"view": {"t": "obj", "fields": {}},`, `"view": {"t": "obj", "fields": {"tick": `+score+`, "score": `+score+`}},
  "observer": {"t": "obj", "fields": {"tick": `+score+`, "red": `+score+`, "blue": `+score+`, "green": `+score+`}},
  "limits": {"t": "obj", "fields": {"maxAdd": {"t": "opt", "item": {"t": "int", "min": 1, "max": 100}}}},
  "lobby": {"t": "obj", "fields": {"players": {"t": "int", "min": 0, "max": 6}}},
  "signals": {
    "kinds": {
      "help": {"roles": ["lead"], "params": {"n": {"t": "int", "min": 1, "max": 100}}, "doc": "Ask for n more."},
      "rally": {"roles": ["lead", "wing"], "params": {}, "doc": "Ask for attention."}
    },
    "cards": {"lead": [{"kind": "rally"}], "wing": [{"kind": "help"}, {"kind": "rally"}]}
  },`,
		`"control": {`, `"control": {
    "practice": {"maxTicks": 10000000, "concurrent": 2}, "pool": {"maxPublishedPerPrincipal": 2},
    "sequence": {"maxSteps": 8, "maxTicksAhead": 200, "minSpacingTicks": 2},
    "stream": {"maxHz": 20, "intentsPerTick": 2},
    "chat": {"maxTellChars": 200, "maxSayChars": 100, "ping": {"t": "obj", "fields": {"cell": {"t": "int", "min": 0, "max": 99}}}},
    "pausable": {"maxPauseSeconds": 60},
    "signals": {"perSecond": 50, "burst": 16, "maxOpen": 3, "ttlTicks": 400, "keepTicks": 100},`))
}

// FullDefinition plays [FullManifest], with every optional interface. With the option {"turns":true},
// the leads take turns in lockstep, in the teams' order.
var FullDefinition = game.Definition{Bot: newBot, New: func(setup game.Setup) (game.Adapter, error) {
	var options struct {
		Turns bool `json:"turns"`
	}
	err := json.Unmarshal(setup.Options, &options)
	g := full{newTally()}
	if g.state.Setup = setup; options.Turns {
		return fullInTurns{g}, err
	}
	return g, err
}}

type full struct{ *tally }

func (g full) View(team string) any {
	defer g.lock()()
	return Args{"tick": g.state.Tick, "score": g.state.Scores[team]}
}

func (g full) ObserverView() any {
	defer g.lock()()
	return Args{"tick": g.state.Tick, "red": g.state.Scores["red"], "blue": g.state.Scores["blue"], "green": g.state.Scores["green"]}
}

// saved is the part of the state that a record can rebuild.
type saved struct {
	Tick   int64
	Scores map[string]int
}

func (g full) Save() ([]byte, error) {
	defer g.lock()()
	return json.Marshal(saved{g.state.Tick, g.state.Scores}, json.Deterministic(true))
}

func (g full) Load(data []byte) error {
	defer g.lock()()
	var from saved
	err := json.Unmarshal(data, &from)
	g.state.Tick = from.Tick
	maps.Copy(g.state.Scores, from.Scores)
	return err
}

func (g full) Digest() uint64 {
	data, _ := g.Save() // Numbers always marshal.
	h := fnv.New64a()
	h.Write(data)
	return h.Sum64()
}

func (g full) Rank(team string) int {
	defer g.lock()()
	return g.state.Ranks[team]
}

func (g full) End(outcomes map[string]game.Outcome, _ map[string]int) {
	defer g.lock()()
	g.state.Ended = outcomes
}

func (g full) Forfeit(team string) {
	defer g.lock()()
	g.state.Forfeited = append(g.state.Forfeited, team)
}

func (g full) SetSignals(seat game.Seat, board game.Board) {
	defer g.lock()()
	g.state.Boards[seat] = board
}

type fullInTurns struct{ full }

func (g fullInTurns) Awaiting(seat game.Seat) bool {
	defer g.lock()()
	teams := g.state.Setup.Teams
	return seat.Role == "lead" && seat.Team == teams[g.state.Tick%int64(len(teams))]
}
