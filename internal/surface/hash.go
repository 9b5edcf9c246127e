package surface

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

// policyABI changes only when a policy written before the change could stop working.
const policyABI = 1

func sum(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:])
}

// canonicalSum hashes the RFC 8785 form of v.
func canonicalSum(v any) string {
	text := jsontext.Value(must(json.Marshal(v)))
	err := text.Canonicalize()
	return sum(must(text, err))
}

// surfaceHash covers what an agent can read and nothing else, so that an outsider can recompute it; docs/audit.md
// has the recipe. Canonical JSON sorts the manifest's keys, so their declared order counts through the texts.
func (s *Surface) surfaceHash() string {
	tools, files, topics := map[string]any{}, map[string]string{}, map[string]string{}
	for _, t := range s.Tools {
		tools[t.Name] = []any{t.Title, t.Description, jsontext.Value(t.InputSchema), t.ReadOnly, t.Destructive, t.Idempotent}
	}
	for _, skill := range s.Skills {
		for _, f := range skill.Files {
			files[skill.Name+"/"+f.Path] = sum([]byte(f.Text))
		}
	}
	// types/<role> counts as empty: it is a part of the topic types, and all of them would cost roles times its size.
	for name, text := range s.catalog.texts {
		topics[name] = sum([]byte(text))
	}
	return canonicalSum(map[string]any{
		"manifest": jsontext.Value(s.Manifest.JSON), "instructions": s.Instructions,
		"tools": tools, "files": files, "lines": s.catalog.lines, "topics": topics,
	})
}

// policyHash is stored with every saved policy, so it has a form of its own that holds no wording and
// no order, and does not move when a JSON Schema or a text is rendered differently.
func policyHash(m *manifest.Manifest) string {
	intents := map[string]any{}
	for _, in := range m.Intents {
		intents[in.Kind] = map[string]any{"roles": sorted(in.Roles), "params": fieldShapes(in.Params)}
	}
	parts := map[string]any{"abi": policyABI, "observation": shape(m.Observation), "intents": intents}
	if m.MatchData != nil {
		parts["matchData"] = shape(m.MatchData)
	}
	if scope := m.ObservationScope; scope != nil {
		defaults := map[string][]string{}
		for role, sections := range scope.Defaults {
			if len(sections) > 0 {
				defaults[role] = sorted(sections)
			}
		}
		parts["sections"], parts["defaults"] = sorted(scope.Sections.Values), defaults
	}
	return canonicalSum(parts)
}

func shape(n *manifest.Node) []any {
	switch n.Type {
	case manifest.Enum:
		return []any{n.Type, sorted(n.Values)}
	case manifest.ID:
		return []any{n.Type, n.Prefix}
	case manifest.Str:
		return []any{n.Type, n.MaxLength, n.Pattern}
	case manifest.Int, manifest.Num:
		return []any{n.Type, n.Min, n.Max}
	case manifest.List:
		return []any{n.Type, n.MaxItems, shape(n.Item)}
	case manifest.Ints:
		return []any{n.Type, n.MaxItems, n.Min, n.Max}
	case manifest.Obj:
		return []any{n.Type, fieldShapes(n.Fields)}
	case manifest.Union:
		variants := map[string]any{}
		for _, v := range n.Variants {
			variants[v.Name] = fieldShapes(v.Fields)
		}
		return []any{n.Type, n.Tag, variants}
	default:
		return []any{n.Type}
	}
}

func fieldShapes(fields []manifest.Field) map[string]any {
	shapes := make(map[string]any, len(fields))
	for _, f := range fields {
		shapes[fieldLabel(f)] = shape(f.Node)
	}
	return shapes
}

func sorted(values []string) []string { return slices.Sorted(slices.Values(values)) }
