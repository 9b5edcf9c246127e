package manifest_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest"
)

// damage returns a copy of a decoded JSON value with one place in it removed, added or replaced by junk.
func damage(t *rapid.T, v any, junk *rapid.Generator[any]) any {
	choice := rapid.IntRange(0, 11).Draw(t, "choice")
	switch v := v.(type) {
	case map[string]any:
		if len(v) == 0 || choice == 9 {
			break
		}
		v = maps.Clone(v)
		switch key := rapid.SampledFrom(slices.Sorted(maps.Keys(v))).Draw(t, "key"); choice {
		case 10:
			delete(v, key)
		case 11:
			v["extra"] = v[key]
		default:
			v[key] = damage(t, v[key], junk)
		}
		return v
	case []any:
		if len(v) == 0 || choice == 9 {
			break
		}
		v = slices.Clone(v)
		i := rapid.IntRange(0, len(v)-1).Draw(t, "item")
		if choice > 9 {
			return append(v, v[i])
		}
		v[i] = damage(t, v[i], junk)
		return v
	}
	return junk.Draw(t, "junk")
}

var leafSchemas = []string{
	`{"t":"bool"}`,
	`{"t":"int","min":-3,"max":1000}`,
	`{"t":"int","min":-9007199254740991,"max":9007199254740991}`,
	`{"t":"num","min":-0.5,"max":1e30}`,
	`{"t":"enum","values":["a","b.c","D<e>"]}`,
	`{"t":"enum","values":["a","b","c","d","e","f","g","h","i","j"]}`,
	`{"t":"id","prefix":"u"}`,
	`{"t":"str","maxLength":4}`,
	`{"t":"str","maxLength":9,"pattern":"^[\"\\\\é]{1,3}(?:-\\d)?$"}`,
	`{"t":"ints","maxItems":3,"min":0,"max":9}`,
}

func drawSchema(t *rapid.T, depth int) string {
	fields := func() string {
		var members []string
		for i := range rapid.IntRange(0, 4).Draw(t, "fields") {
			schema := drawSchema(t, depth-1)
			if rapid.Bool().Draw(t, "optional") {
				schema = `{"t":"opt","item":` + schema + `}`
			}
			members = append(members, fmt.Sprintf(`"f%d":%s`, i, schema))
		}
		return `"fields":{` + strings.Join(members, ",") + "}"
	}
	switch choice := rapid.IntRange(0, 3).Draw(t, "node"); {
	case depth == 0 || choice == 3:
		return rapid.SampledFrom(leafSchemas).Draw(t, "leaf")
	case choice == 0:
		return `{"t":"obj",` + fields() + "}"
	case choice == 1:
		return `{"t":"union","tag":"kind","variants":{"a":{` + fields() + `},"b":{` + fields() + "}}}"
	default:
		return `{"t":"list","max":3,"item":` + drawSchema(t, depth-1) + "}"
	}
}

// drawValue draws a value that n accepts, as a JSON decoder would give it.
func drawValue(t *rapid.T, n *manifest.Node) any {
	object := func(fields []manifest.Field) map[string]any {
		members := map[string]any{}
		for _, f := range fields {
			if !f.Optional || rapid.Bool().Draw(t, "present") {
				members[f.Name] = drawValue(t, f.Node)
			}
		}
		return members
	}
	switch n.Type {
	case manifest.Bool:
		return rapid.Bool().Draw(t, "bool")
	case manifest.Int:
		return float64(rapid.Int64Range(int64(n.Min), int64(n.Max)).Draw(t, "int"))
	case manifest.Num:
		return rapid.Float64Range(n.Min, n.Max).Draw(t, "num")
	case manifest.Enum:
		return rapid.SampledFrom(n.Values).Draw(t, "enum")
	case manifest.ID:
		return rapid.StringMatching(n.Prefix+`_\d{1,9}`).Draw(t, "id")
	case manifest.Str:
		if n.Pattern != "" {
			return rapid.StringMatching(n.Pattern).Draw(t, "match")
		}
		return rapid.StringN(0, n.MaxLength, -1).Draw(t, "str")
	case manifest.Obj:
		return object(n.Fields)
	case manifest.Union:
		variant := rapid.SampledFrom(n.Variants).Draw(t, "variant")
		members := object(variant.Fields)
		members[n.Tag] = variant.Name
		return members
	default:
		items := []any{}
		for range rapid.IntRange(0, n.MaxItems).Draw(t, "items") {
			items = append(items, drawValue(t, itemOf(n)))
		}
		return items
	}
}

func itemOf(n *manifest.Node) *manifest.Node {
	if n.Type == manifest.Ints {
		return &manifest.Node{Type: manifest.Int, Min: n.Min, Max: n.Max}
	}
	return n.Item
}
