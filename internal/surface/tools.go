package surface

import (
	"slices"

	"github.com/seatline/seatline/internal/manifest"
)

// Tool is one entry of the MCP tool list. None is destructive: an intent adds to a match's record,
// and a deploy adds a version to the commander's library.
type Tool struct {
	Name, Title, Description          string
	InputSchema                       []byte
	ReadOnly, Destructive, Idempotent bool
}

const (
	maxIntentsPerAct = 64
	maxKeyChars      = 128
	maxWaitSeconds   = 60
)

func actLimit(m *manifest.Manifest) int { return min(maxIntentsPerAct, m.Control.Intents.Burst) }

func tools(g *game) []Tool {
	m := g.Manifest
	role := property{name: "role", schema: choice(m.Roles.Values, roleBudget, "")}
	list := []Tool{{
		Name: "game_briefing", Title: "Read the briefing", ReadOnly: true, Idempotent: true,
		Description: "Start here. Returns your seat, scopes, mandate, intent kinds, topics and skills; with topic, " +
			"a page of that topic. Pass role to a tool only if you hold several.",
		InputSchema: closedObject(
			property{name: "topic", schema: &schema{Type: "string", Description: "A topic that the briefing lists."}},
			property{name: "page", schema: atLeast(1, "")},
			role,
		).json(),
	}, {
		Name: "game_skill", Title: "Read a skill", ReadOnly: true, Idempotent: true,
		Description: "Read a file of a skill that the briefing lists. Before playing, read " + commanderSkill + ".",
		InputSchema: closedObject(
			property{"name", &schema{Type: "string"}, true},
			property{"path", &schema{Type: "string", Description: "SKILL.md, or a file that it names."}, true},
			property{name: "offset", schema: atLeast(0, "In characters, to read on in a long file.")},
		).json(),
	}, observeTool(m, role), {
		Name: "game_act", Title: "Send intents",
		Description: "Send intents for your seat, in order. Returns one ack each: ok means that the game applied it. " +
			`Answer a wake of "turn" with one call that carries its decision; no intents passes.`,
		InputSchema: closedObject(
			property{"intents", &schema{Type: "array", MaxItems: new(actLimit(m)), Items: intentItems(m)}, true},
			property{name: "key", schema: &schema{Type: "string", MaxLength: new(maxKeyChars),
				Description: "New for each call. A repeat with the same key gets the first answer and acts once."}},
			property{name: "decision", schema: &schema{Type: "integer", Description: `From a wake of "turn".`}},
			role,
		).json(),
	}, {
		// Not idempotent: a wait hands over each event once.
		Name: "game_wait", Title: "Wait for the game", ReadOnly: true,
		Description: "Let time pass, then get the phase, tick, outcome and new events. Returns early when the match starts " +
			`or ends, on an until event, or on your turn. Keep calling it until outcome is not "running"; it keeps you present.`,
		InputSchema: closedObject(
			property{"seconds", &schema{Type: "number", Minimum: new(0.0), Maximum: new(float64(maxWaitSeconds)),
				Description: "A wait returns by 45 s."}, true},
			property{name: "until", schema: listOf(choice(m.Event.Field("kind").Node.Values, eventBudget, "See topic events."), "Event kinds that end the wait.")},
			role,
		).json(),
	}, {
		Name: "game_ready", Title: "Get ready", Idempotent: true,
		Description: "In the lobby, say that you are ready to play; then call game_wait. Call it again for each match.",
		InputSchema: closedObject(role).json(),
	}}
	return slices.Concat(list, modeTools(m, role), policyTools(g, role))
}

func observeTool(m *manifest.Manifest, role property) Tool {
	const more = "See topic observation."
	args := []property{{name: "since", schema: atLeast(0, "The tick of your last look, for games that report what happened since.")}}
	if scope := m.ObservationScope; scope != nil {
		sections := append([]string{"all"}, scope.Sections.Values...)
		args = append(args, property{name: "detail",
			schema: listOf(choice(sections, sectionBudget, more), `More sections to see in full, or "all".`)})
	}
	args = append(args,
		property{name: "fields", schema: listOf(choice(fieldNames(m.Observation), fieldBudget, more), "Only these top-level fields.")},
		property{name: "page", schema: atLeast(1, "Page 1 takes a snapshot; later pages read the same one.")},
		role,
	)
	return Tool{
		Name: "game_observe", Title: "Observe", ReadOnly: true, Idempotent: true,
		Description: "What your seat sees now, or the lobby state. A large observation comes in pages.",
		InputSchema: closedObject(args...).json(),
	}
}
