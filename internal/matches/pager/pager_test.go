package pager_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/matches/pager"
)

func TestPick(t *testing.T) {
	object := jsontext.Value(`{"a":{"b":1},"b":[2],"c":"{"}`)
	require.Equal(t, `{"b":[2],"c":"{"}`, string(pager.Pick(object, []string{"c", "b"})))
	require.Equal(t, `{}`, string(pager.Pick(object, []string{"d"})))
}

func TestListsAreCutBetweenItems(t *testing.T) {
	item := `{"x":1,"name":"` + strings.Repeat("n", 70) + `"}`
	parts := pager.Split(jsontext.Value(`{"tick":1,"units":[`+item+`,`+item+`,`+item+`],"gold":2}`), 200)
	require.Equal(t, []pager.Part{
		{Value: jsontext.Value(`{"tick":1,"units":[` + item + `,` + item + `]}`)},
		{Value: jsontext.Value(`{"units":[` + item + `],"gold":2}`)},
	}, parts)
}

func values(depth int) *rapid.Generator[any] {
	leaves := []*rapid.Generator[any]{
		rapid.Float64Range(-1e6, 1e6).AsAny(),
		rapid.StringOfN(rapid.RuneFrom([]rune("a{[\"\\\n\x01é😀")), 0, 200, -1).AsAny(),
	}
	if depth > 0 {
		leaves = append(leaves, rapid.SliceOfN(values(depth-1), 0, 6).AsAny(), objects(depth).AsAny())
	}
	return rapid.OneOf(leaves...)
}

func objects(depth int) *rapid.Generator[map[string]any] {
	return rapid.MapOfN(rapid.StringMatching(`[a-z]{1,4}`), values(depth-1), 0, 6)
}

// merge puts parts together as the documentation tells an agent to.
func merge(into, next any, path, continues string) any {
	switch into := into.(type) {
	case map[string]any:
		for key, value := range next.(map[string]any) {
			into[key] = merge(into[key], value, strings.TrimPrefix(path+"."+key, "."), continues)
		}
		return into
	case []any:
		rest := next.([]any)
		if last := path + "[" + strconv.Itoa(len(into)-1) + "]"; strings.HasPrefix(continues, last) {
			into[len(into)-1], rest = merge(into[len(into)-1], rest[0], last, continues), rest[1:]
		}
		return append(into, rest...)
	case string:
		return into + next.(string)
	default:
		return next
	}
}

func TestPartsFitAndMergeToTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, err := json.Marshal(objects(4).Draw(t, "value"), json.Deterministic(true))
		require.NoError(t, err)
		size := rapid.IntRange(150, 600).Draw(t, "size")
		var whole, merged any
		require.NoError(t, json.Unmarshal(data, &whole))
		continues := ""
		for _, part := range pager.Split(data, size) {
			require.LessOrEqual(t, len(part.Value), size)
			var next any
			require.NoError(t, json.Unmarshal(part.Value, &next))
			merged, continues = merge(merged, next, "", continues), part.Continues
		}
		require.Equal(t, whole, merged)
	})
}
