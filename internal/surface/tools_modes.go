package surface

import "github.com/seatline/seatline/internal/manifest"

// modeTools are those of sequences, chat and usage. Intents and event kinds are spelled out in game_act and game_wait alone.
func modeTools(m *manifest.Manifest, role property) (list []Tool) {
	if mode := m.Control.Sequence; mode != nil {
		step := closedObject(
			property{"in", between(0, mode.MaxTicksAhead, "Ticks from now."), true},
			property{"intents", listOf(described("object", ""), "As in game_act."), true},
		)
		list = append(list, Tool{
			Name: "game_sequence", Title: "Schedule intents",
			Description: "Intents on exact ticks, all or none. Replaces your last; no steps cancels.",
			InputSchema: closedObject(
				property{"steps", &schema{Type: "array", MaxItems: new(mode.MaxSteps), Items: step}, true},
				property{name: "cancelOn", schema: listOf(described("string", ""), "Event kinds.")},
				property{name: "key", schema: described("string", "")},
				role,
			).json(),
		})
	}
	if mode := m.Control.Chat; mode != nil {
		list = append(list, Tool{
			Name: "game_say", Title: "Tell your owner",
			Description: "Tell your owner alone.",
			InputSchema: closedObject(property{"text", &schema{Type: "string", MaxLength: new(mode.MaxSayChars)}, true}, role).json(),
		})
	}
	return append(list, Tool{
		Name: "game_usage", Title: "Report usage",
		Description: "Your spend since the last report. Omit unknowns.",
		InputSchema: closedObject(
			property{name: "inputTokens", schema: described("integer", "")},
			property{name: "outputTokens", schema: described("integer", "")},
			property{name: "costUsd", schema: described("number", "")},
			property{name: "latencyMs", schema: described("number", "")},
			role,
		).json(),
	})
}
