package surface_test

import (
	"strings"

	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest"
)

var (
	someNames    = []string{"a", "A", "b", "a_b", "aB"}
	somePatterns = map[string]string{"": `[a-z🎲\n]{0,3}`, `^[a-c]+$`: `[a-c]{1,3}`, `^(?:a|bc)$`: `a|bc`, `^[a-z]*/$`: `[a-z]{0,2}/`}
)

func drawNames(t *rapid.T, atLeast int) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(someNames), atLeast, 3, rapid.ID).Draw(t, "names")
}

// drawNode draws a schema node in its manifest form.
func drawNode(t *rapid.T, depth int) map[string]any {
	types := []string{"enum", "id", "str", "int", "num", "bool", "ints"}
	if depth > 0 {
		types = append([]string{"obj", "union", "list"}, types...)
	}
	n := map[string]any{"t": rapid.SampledFrom(types).Draw(t, "t")}
	low, count := rapid.IntRange(-2, 2).Draw(t, "min"), rapid.IntRange(1, 3).Draw(t, "count")
	switch n["t"] {
	case "enum":
		n["values"] = drawNames(t, 1)
	case "id":
		n["prefix"] = "u"
	case "str":
		n["maxLength"] = count + 2
		if pattern := rapid.SampledFrom([]string{"", `^[a-c]+$`, `^(?:a|bc)$`}).Draw(t, "pattern"); pattern != "" {
			n["pattern"] = pattern
		}
	case "int":
		n["min"], n["max"] = low, low+count
	case "num":
		n["min"], n["max"] = float64(low)-0.5, float64(low)+0.25
	case "ints":
		n["min"], n["max"], n["maxItems"] = low, low+1, count
	case "list":
		n["item"], n["max"] = drawNode(t, depth-1), count
	case "obj":
		n["fields"] = drawFields(t, depth)
	case "union":
		variants := map[string]any{}
		for _, name := range drawNames(t, 1) {
			variants[name] = map[string]any{"fields": drawFields(t, depth)}
		}
		n["tag"], n["variants"] = "kind", variants
	}
	return n
}

func drawFields(t *rapid.T, depth int) map[string]any {
	fields := map[string]any{}
	for _, name := range drawNames(t, 0) {
		fields[name] = drawNode(t, depth-1)
		if rapid.Bool().Draw(t, "optional") {
			fields[name] = map[string]any{"t": "opt", "item": fields[name]}
		}
	}
	return fields
}

// values draws values of a node. If sloppy, it sometimes steps just outside the node.
type values struct {
	t      *rapid.T
	sloppy bool
}

func (v values) slip() bool { return v.sloppy && rapid.IntRange(0, 9).Draw(v.t, "slip") == 5 }

// upTo draws from low to high, or slips to one past either end.
func (v values) upTo(low, high int64) int64 {
	if v.slip() {
		return rapid.SampledFrom([]int64{high + 1, low - 1}).Draw(v.t, "outside")
	}
	return rapid.Int64Range(low, high).Draw(v.t, "inside")
}

func (v values) of(n *manifest.Node) any {
	if v.slip() {
		return rapid.SampledFrom([]any{
			nil, true, 0.5, 1, "", "a", "ab", "abc", "a\n", "u_", "u_1\n", "u_1234567890", "x_1", "🎲🎲🎲🎲", strings.Repeat("a", 6),
			[]any{}, []any{0.5}, map[string]any{}, map[string]any{"kind": "zz"}, map[string]any{"kind": 1},
		}).Draw(v.t, "stranger")
	}
	switch n.Type {
	case manifest.Enum:
		return rapid.SampledFrom(n.Values).Draw(v.t, "value")
	case manifest.ID:
		return n.Prefix + rapid.StringMatching(`_[0-9]{1,9}`).Draw(v.t, "id")
	case manifest.Str:
		return rapid.StringMatching(somePatterns[n.Pattern]).Draw(v.t, "text")
	case manifest.Int:
		return v.upTo(int64(n.Min), int64(n.Max))
	case manifest.Num:
		return float64(v.upTo(int64(n.Min*4), int64(min(n.Max, 100)*4))) / 4
	case manifest.Bool:
		return rapid.Bool().Draw(v.t, "bool")
	case manifest.Obj:
		return v.object(n.Fields, map[string]any{})
	case manifest.Union:
		variant := rapid.SampledFrom(n.Variants).Draw(v.t, "variant")
		return v.object(variant.Fields, map[string]any{n.Tag: variant.Name})
	}
	items := []any{}
	for range v.upTo(0, int64(n.MaxItems)) {
		if n.Type == manifest.Ints {
			items = append(items, v.upTo(int64(n.Min), int64(n.Max)))
		} else {
			items = append(items, v.of(n.Item))
		}
	}
	return items
}

func (v values) object(fields []manifest.Field, members map[string]any) map[string]any {
	for _, f := range fields {
		if leftOut := v.slip() || f.Optional && rapid.Bool().Draw(v.t, "left out"); !leftOut {
			members[f.Name] = v.of(f.Node)
		}
	}
	if v.slip() {
		members["undeclared"] = 1
	}
	return members
}

// examples returns valid observations and intents of m, the same on every run.
func examples(m *manifest.Manifest, count int) (observations, intents []any) {
	observation := rapid.Custom(func(t *rapid.T) any { return values{t: t}.of(m.Observation) })
	intent := rapid.Custom(func(t *rapid.T) any {
		in := rapid.SampledFrom(m.Intents).Draw(t, "kind")
		return values{t: t}.object(in.Params, map[string]any{"kind": in.Kind})
	})
	for seed := range count {
		observations, intents = append(observations, observation.Example(seed)), append(intents, intent.Example(seed))
	}
	return observations, intents
}
