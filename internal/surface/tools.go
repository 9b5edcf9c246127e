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
		Description: "Start here: your seat, mandate, intents, topics and skills; or a page of one topic. Pass role only if you hold several.",
		InputSchema: closedObject(
			property{name: "topic", schema: &schema{Type: "string"}},
			property{name: "page", schema: atLeast(1, "")},
			role,
		).json(),
	}, {
		Name: "game_skill", Title: "Read a skill", ReadOnly: true, Idempotent: true,
		Description: "Read a skill's file. Before playing, read " + commanderSkill + ".",
		InputSchema: closedObject(
			property{"name", &schema{Type: "string"}, true},
			property{"path", &schema{Type: "string", Description: "Such as SKILL.md."}, true},
			property{name: "offset", schema: atLeast(0, "")},
		).json(),
	}, observeTool(m, role), {
		Name: "game_act", Title: "Send intents",
		Description: "Send intents, in order. An ok ack means applied. Answer a turn with one call that has its decision; no intents passes.",
		InputSchema: closedObject(
			property{"intents", &schema{Type: "array", MaxItems: new(actLimit(m)), Items: intentItems(m)}, true},
			property{name: "key", schema: &schema{Type: "string", MaxLength: new(maxKeyChars),
				Description: "A repeat with the same key acts once."}},
			property{name: "decision", schema: &schema{Type: "integer"}},
			role,
		).json(),
	}, {
		// Not idempotent: a wait hands over each event once.
		Name: "game_wait", Title: "Wait for the game", ReadOnly: true,
		Description: "Wait for new events. Returns early at the start, the end, an until event, or as wake says. Loop while outcome is running.",
		InputSchema: closedObject(
			property{"seconds", &schema{Type: "number", Minimum: new(0.0), Maximum: new(float64(maxWaitSeconds))}, true},
			property{name: "until", schema: listOf(choice(m.Event.Field("kind").Node.Values, eventBudget, "See topic events."), "")},
			role,
		).json(),
	}, {
		Name: "game_ready", Title: "Get ready", Idempotent: true,
		Description: "Say that you are ready, before each match. Then game_wait.",
		InputSchema: closedObject(role).json(),
	}}
	return slices.Concat(list, modeTools(m, role), policyTools(g, role))
}

func observeTool(m *manifest.Manifest, role property) Tool {
	const more = "See topic observation."
	args := []property{{name: "since", schema: atLeast(0, "Tick of your last look.")}}
	if scope := m.ObservationScope; scope != nil {
		sections := append([]string{"all"}, scope.Sections.Values...)
		args = append(args, property{name: "detail",
			schema: listOf(choice(sections, sectionBudget, more), "Sections to see in full.")})
	}
	args = append(args,
		property{name: "fields", schema: listOf(choice(fieldNames(m.Observation), fieldBudget, more), "Only these.")},
		property{name: "page", schema: atLeast(1, "")},
		role,
	)
	return Tool{
		Name: "game_observe", Title: "Observe", ReadOnly: true, Idempotent: true,
		Description: "What your seat sees now, or the lobby state.",
		InputSchema: closedObject(args...).json(),
	}
}
