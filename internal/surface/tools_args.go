package surface

import (
	"encoding/json"
	"slices"

	"github.com/seatline/seatline/internal/manifest"
)

// The encoded size of each part of the tool list that grows with a manifest. With the fixed text, and
// the role once a tool, they add up to less than 16,000.
const (
	intentBudget   = 5_000
	eventBudget    = 700
	fieldBudget    = 600
	sectionBudget  = 400
	starterBudget  = 400
	opponentBudget = 400
	roleBudget     = 150
)

// fit returns the first of the schemas that is within budget, or else the last.
func fit(budget int, richestFirst ...*schema) *schema {
	last := len(richestFirst) - 1
	for _, s := range richestFirst[:last] {
		if encodedLen(json.RawMessage(s.json())) <= budget {
			return s
		}
	}
	return richestFirst[last]
}

// choice is an enum while that fits, and then a string with a hint of where its values are.
func choice(values []string, budget int, hint string) *schema {
	open := &schema{Type: "string", Description: hint}
	if len(values) == 0 {
		return open
	}
	return fit(budget, &schema{Type: "string", Enum: values}, open)
}

func between(minimum, maximum int, description string) *schema {
	s := atLeast(float64(minimum), description)
	s.Maximum = new(float64(maximum))
	return s
}

func described(jsonType, description string) *schema {
	return &schema{Type: jsonType, Description: description}
}

func listOf(item *schema, description string) *schema {
	return &schema{Type: "array", Description: description, Items: item}
}

func atLeast(minimum float64, description string) *schema {
	return &schema{Type: "integer", Minimum: &minimum, Description: description}
}

// intentItems describes one intent as fully as the budget allows. The guard checks it in full either way.
func intentItems(m *manifest.Manifest) *schema {
	byKind := func(kinds []string, description string) *schema {
		return &schema{Type: "object", Description: description, Required: []string{"kind"},
			Properties: properties{{name: "kind", schema: &schema{Type: "string", Enum: kinds}}}}
	}
	kinds := make([]string, len(m.Intents))
	for i, in := range m.Intents {
		kinds[i] = in.Kind
	}
	spelled := func(w wording) *schema {
		items := w.intents(slices.DeleteFunc(slices.Clone(m.Intents), func(in manifest.Intent) bool { return in.IsSignal() }))
		if m.Signals != nil {
			// Signals are rare, and their kinds can be many.
			both := byKind([]string{manifest.SignalIntent, manifest.UpdateIntent}, "See topic signals.")
			both.Properties = append(both.Properties, property{name: "signal", schema: described("object", "")},
				property{name: "id", schema: described("string", "")}, property{name: "update", schema: described("string", "")})
			items.AnyOf = append(items.AnyOf, both)
		}
		return items
	}
	return fit(intentBudget,
		spelled(func(doc string) string { return gist(doc, 160) }),
		spelled(func(string) string { return "" }),
		byKind(kinds, "The kind, with its params beside it. Topic intent/<kind> of game_briefing has the params."),
		byKind(nil, "The kind, with its params beside it. Topic intents of game_briefing has the kinds and their params."),
	)
}

func fieldNames(n *manifest.Node) []string {
	list := make([]string, len(n.Fields))
	for i, f := range n.Fields {
		list[i] = f.Name
	}
	return list
}
