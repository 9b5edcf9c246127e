package audit

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches/pager"
	"github.com/seatline/seatline/internal/surface"
)

func TestVariantsLieOnBothSidesOfEachBound(t *testing.T) {
	for document, want := range map[string][2][]string{
		`{"type":"integer","minimum":1,"maximum":9}`:               {{`1`, `9`}, {`0`, `10`, `1.5`, `null`, `true`}},
		`{"type":"number","minimum":0.1,"maximum":1}`:              {{`0.1`, `1`}, {`0.09999999999999999`, `1.0000000000000002`}},
		`{"type":"string","maxLength":2}`:                          {{`"🎲🎲"`}, {`"🎲🎲🎲"`, `"mark"`}},
		`{"type":"string","maxLength":3,"pattern":"^a+$"}`:         {{`"a"`, `"aaa"`}, {`"aaaa"`, `"a\n"`}},
		`{"type":"string","pattern":"^u_0{1,9}$"}`:                 {{`"u_000000000"`}, {`"u_0000000000"`}},
		`{"type":"string","enum":["a","b"]}`:                       {{`"a"`, `"b"`}, {`"A"`, `"mark"`}},
		`{"type":"array","maxItems":2,"items":{"type":"boolean"}}`: {{`[]`, `[false,false]`}, {`[false,false,false]`, `[1]`}},
		`{"type":"object","properties":{"a":{"type":"boolean"}},"required":["a"],"additionalProperties":false}`: {
			{`{"a":true}`}, {`{}`, `{"a":false,"mark":"mark"}`},
		},
	} {
		s, err := newSchema([]byte(document))
		require.NoError(t, err)
		got := map[bool][]string{}
		for _, v := range variants(s.shape, nil, "", "mark") {
			text := encode(v.make())
			valid := violation(s.Schema, text) == ""
			got[valid] = append(got[valid], string(text))
		}
		assert.Subset(t, got[true], want[0], document)
		assert.Subset(t, got[false], want[1], document)
	}
}

func examples(t *testing.T) (all []*manifest.Manifest) {
	paths, _ := filepath.Glob("../../examples/*/manifest.json")
	for _, path := range append(paths, "../manifest/testdata/full.json", "../surface/testdata/awkward.json") {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		if m, err := manifest.Parse(data); err == nil { // a folder's manifest may need its skills
			all = append(all, m)
		}
	}
	require.Greater(t, len(all), 4)
	return all
}

// If they differed, an audit would fail a sound service.
func TestTheValidatorAgreesWithTheGuardOnEveryVariant(t *testing.T) {
	for _, m := range examples(t) {
		document, _ := surface.New(m).Topic("schema/intent")
		s, err := newSchema([]byte(document))
		require.NoError(t, err)
		for _, v := range variants(s.shape, nil, m.ID, "mark") {
			text := encode(v.make())
			_, _, refusal := m.CleanIntent(nil, text)
			assert.Equal(t, refusal == nil, violation(s.Schema, text) == "", "%s: %s", v, text)
		}
	}
}

func TestASchemaLoadsNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.json")
	require.NoError(t, os.WriteFile(path, []byte(`{"type":"string"}`), 0o600))
	_, err := newSchema(fmt.Appendf(nil, `{"$ref":"file://%s"}`, filepath.ToSlash(path)))
	require.ErrorContains(t, err, "no URLLoader")
}

func TestMergeUndoesThePager(t *testing.T) {
	random, cuts := rand.New(rand.NewPCG(1, 1)), 0
	var draw func(depth int) any
	draw = func(depth int) any {
		if depth == 0 {
			return strings.Repeat("é", random.IntN(120))
		}
		list, members := []any{}, object{}
		for i := range random.IntN(5) {
			list = append(list, draw(depth-1))
			members[fmt.Sprint("f", i)] = list[i]
		}
		return []any{list, members, list}[random.IntN(3)]
	}
	for range 200 {
		want := encode(object{"a": draw(4), "ab": draw(3)})
		var whole any
		cut := ""
		for _, part := range pager.Split(want, 200) {
			var value any
			require.NoError(t, json.Unmarshal(part.Value, &value))
			whole, cut = merge(whole, value, "", "."+cut), part.Continues
			cuts += min(len(cut), 1)
		}
		require.Equal(t, string(want), string(encode(whole)))
	}
	assert.Positive(t, cuts)
}

func FuzzVariants(f *testing.F) {
	f.Add(`{"type":"object","required":["a"],"properties":{"a":{"type":"array","maxItems":3,"items":{"type":"string","pattern":"^a$"}}}}`)
	f.Add(`{"anyOf":[{"type":"object","required":["b"]},{"type":"string","maxLength":0}]}`)
	f.Fuzz(func(t *testing.T, document string) {
		s, err := newSchema([]byte(document))
		if err != nil {
			return
		}
		for _, v := range variants(s.shape, nil, "", "mark") {
			if v.make != nil {
				require.NotEmpty(t, encode(v.make()))
			}
		}
	})
}
