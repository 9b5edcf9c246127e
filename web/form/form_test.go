package form_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/web/form"
	"github.com/seatline/seatline/web/webtest"
)

// game is Tally with a directive of these fields.
func game(t require.TestingT, fields string) *manifest.Manifest {
	m, err := manifest.Parse([]byte(servicetest.Manifest(`"stance": {"t": "enum", "values": ["calm", "bold"]}`, fields)))
	require.NoError(t, err)
	return m
}

func drawn(t require.TestingT, controls ...*form.Control) webtest.Document {
	var page strings.Builder
	require.NoError(t, form.Draw(controls...).Render(context.Background(), &page))
	return webtest.Parse(page.String())
}

// leaves pairs a node with values that fit it.
var leaves = map[string][]any{
	`{"t":"enum","values":["a","B.c<d>"]}`:                {"a", "B.c<d>"},
	`{"t":"enum","values":["a","b","c","d","e","f","g"]}`: {"a", "g"},
	`{"t":"id","prefix":"u"}`:                             {"u_0", "u_123456789"},
	`{"t":"str","maxLength":20}`:                          {" a ", "\ntwo\nlines\n", `<b>"&amp;`, "日本語"},
	`{"t":"str","maxLength":5,"pattern":"^[a-z]+$"}`:      {"abc"},
	`{"t":"int","min":-5,"max":9007199254740991}`:         {-5, 0, 9007199254740991},
	`{"t":"num","min":-1,"max":1e30}`:                     {-0.125, 1e-9, 1e30},
	`{"t":"bool"}`:                                        {true, false},
	`{"t":"ints","maxItems":3,"min":-2,"max":2}`:          {[]int{}, []int{-2, 2, 2}},
}

func drawNode(t *rapid.T, depth int) (schema string, value any) {
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth == 0 || kind == 0:
		schema = rapid.SampledFrom(slices.Sorted(maps.Keys(leaves))).Draw(t, "leaf")
		return schema, rapid.SampledFrom(leaves[schema]).Draw(t, "value")
	case kind == 1:
		item, value := drawNode(t, depth-1)
		return `{"t":"list","max":2,"item":` + item + `}`, []any{value, value}[:rapid.IntRange(0, 2).Draw(t, "items")]
	case kind == 2:
		fields, value := drawFields(t, depth-1)
		return `{"t":"obj","fields":{` + fields + `}}`, value
	}
	unused, _ := drawFields(t, depth-1)
	fields, members := drawFields(t, depth-1)
	members["kind"] = "x.f0"
	return `{"t":"union","tag":"kind","variants":{"x":{"fields":{` + unused + `}},"x.f0":{"fields":{` + fields + `}}}}`, members
}

func drawFields(t *rapid.T, depth int) (string, map[string]any) {
	var fields []string
	members := map[string]any{}
	for i := range rapid.IntRange(1, 3).Draw(t, "fields") {
		name := fmt.Sprint("f", i)
		schema, value := drawNode(t, depth)
		members[name] = value
		if rapid.Bool().Draw(t, "optional") {
			if schema = `{"t":"opt","item":` + schema + `}`; rapid.Bool().Draw(t, "absent") {
				delete(members, name)
			}
		}
		fields = append(fields, fmt.Sprintf("%q:%s", name, schema))
	}
	return strings.Join(fields, ","), members
}

func TestAnyValueComesBackFromItsPage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fields, value := drawFields(t, 3)
		n := game(t, fields).Directive
		text, err := json.Marshal(value)
		require.NoError(t, err)

		read := form.Read(n, "d", "D", drawn(t, form.Show(n, "d", "D", string(text)).Control).Values())
		require.Empty(t, form.Problems(read.Control))
		require.JSONEq(t, string(text), read.JSON)
	})
}

func TestWhatIsTyped(t *testing.T) {
	const count, share, cells = `{"t":"int","min":0,"max":9}`, `{"t":"num","min":0,"max":5000}`, `{"t":"ints","maxItems":2,"min":0,"max":9}`
	for _, c := range []struct{ node, typed, want string }{
		{count, " 07 ", `{"f":7}`},
		{count, "", "Enter a whole number from 0 to 9."},
		{count, "1.5", "Enter a whole number from 0 to 9."},
		{count, `1,"g":2`, "Enter a whole number from 0 to 9."},
		{share, "0,5", `{"f":0.5}`},
		{share, "1,000", "Enter a number from 0 to 5000."},
		{share, "NaN", "Enter a number from 0 to 5000."},
		{cells, "1 , 2", `{"f":[1,2]}`},
		{cells, "1 2 3", "Enter up to 2 whole numbers from 0 to 9, with commas between them."},
		{`{"t":"id","prefix":"u"}`, "x_1", "Enter an id such as u_12."},
		{`{"t":"str","maxLength":2}`, "abc", "Enter up to 2 characters."},
	} {
		read := form.Read(game(t, `"f":`+c.node).Directive, "d", "D", url.Values{"d.f": {c.typed}})
		page := drawn(t, read.Control)
		assert.Equal(t, c.want, cmp.Or(page.Text("d.f:problem"), read.JSON), c.typed)
		assert.Equal(t, strings.TrimSpace(c.typed), page.Values().Get("d.f"))
	}
}

func TestRowsAreAddedAndRemovedWithoutLosingTheOthers(t *testing.T) {
	n := game(t, `"f":{"t":"list","max":3,"item":{"t":"int","min":0,"max":9}}`).Directive
	values := form.Values(n, "d", `{"f":[1,2,3]}`)
	press := func(button, value string) {
		values.Set(button, value)
		read := form.Read(n, "d", "D", values)
		require.Empty(t, form.Problems(read.Control))
		values = drawn(t, read.Control).Values()
	}
	press("add-row", "d.f")
	assert.Len(t, values["d.f:rows"], 3, "it is full")
	press("remove-row", "d.f.1")
	press("add-row", "d.f")
	assert.Len(t, form.Problems(form.Read(n, "d", "D", values).Control), 1, "the new row is empty")
	values.Set("d.f.3", "9")
	assert.JSONEq(t, `{"f":[1,3,9]}`, form.Read(n, "d", "D", values).JSON)
}

func TestANodeTooLargeForAFormIsJSON(t *testing.T) {
	n := game(t, `"f":{"t":"list","max":9000,"item":{"t":"enum","values":["a","b","c","d","e","f","g","h","i"]}}`).Directive
	text := `{"f":[` + strings.Repeat(`"a",`, 600) + `"b"]}`
	page := drawn(t, form.Show(n, "d", "D", text).Control)
	assert.Zero(t, page.Count("select"))
	assert.JSONEq(t, text, form.Read(n, "d", "D", page.Values()).JSON)

	text = `{"f":[` + strings.Repeat(`"a",`, 498) + `"b"]}`
	grown := form.Values(n, "d", text)
	require.False(t, grown.Has("d:json"))
	grown.Set("add-row", "d.f")
	assert.JSONEq(t, text, form.Read(n, "d", "D", grown).Value, "one more row loses none")
	assert.Len(t, form.Problems(form.Read(n, "d", "D", url.Values{"d:json": {`{"f":["z"]}`}}).Control), 1)
}

func TestSettingsThatTheGameHasOutgrownAreAskedForAgain(t *testing.T) {
	m := game(t, `"stance": {"t": "enum", "values": ["wild"]}`)
	old := &pb.Settings{Mandate: &pb.Mandate{Directive: `{"stance":"calm"}`, Limits: `{"gone":1}`, WhenAbsent: "pause"}}
	values := drawn(t, form.ShowSettings(m, "p-", old).Controls()...).Values()
	assert.Len(t, form.Problems(form.ReadSettings(m, "p-", old, values).Controls()...), 2)

	maps.Copy(values, url.Values{"p-directive.stance": {"wild"}, "p-absence": {"hold"}})
	read := form.ReadSettings(m, "p-", old, values)
	assert.Empty(t, form.Problems(read.Controls()...))
	assert.Nil(t, read.Changes().GetScopes())
	assert.JSONEq(t, `{"stance":"wild"}`, read.Changes().GetMandate().GetDirective())
	assert.Empty(t, read.Changes().GetMandate().GetLimits())
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{"maxUnits": "Max units", "per_move": "Per move", "maxHP": "Max HP", "NPC": "NPC", "_": "_"} {
		assert.Equal(t, want, form.Words(name))
	}
}

func FuzzReadGivesAProblemOrAValueThatFits(f *testing.F) {
	n := game(f, `"s":{"t":"str","maxLength":4},"n":{"t":"opt","item":{"t":"num","min":0,"max":1}},"l":{"t":"list","max":2,"item":
		{"t":"union","tag":"k","variants":{"a":{"fields":{"i":{"t":"ints","maxItems":2,"min":0,"max":3}}},"b":{"fields":{"o":{"t":"opt","item":{"t":"bool"}}}}}}}`).Directive
	f.Add("d.s=%ff&d.n=0,5&d.l:rows=0&d.l.0=a&d.l.0(a).i=1,2")
	f.Add("d.l:rows=7&d.l:rows=07&d.l:rows=-1&d.l.7=b&d.l.7(b).o=true")
	f.Add("d:json={}")
	f.Fuzz(func(t *testing.T, query string) {
		posted, _ := url.ParseQuery(query)
		if read := form.Read(n, "d", "D", posted); len(form.Problems(read.Control)) == 0 && !form.Edit(posted) {
			_, violation := n.Clean(nil, []byte(read.JSON))
			require.Nil(t, violation, read.JSON)
		}
	})
}
