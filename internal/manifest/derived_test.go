package manifest_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func TestDescribeAndSmallest(t *testing.T) {
	const impossible = `{"t":"str","maxLength":1,"pattern":"^ab$"}`
	for _, c := range []struct{ schema, description, smallest string }{
		{boolean, "boolean", "false"},
		{integer, "number (integer -5..1000)", "-5"},
		{number, "number (-1..1e+300)", "-1"},
		{enum, `"red" | "a<b>"`, `"red"`},
		{unitID, `string (id: "u_" and 1-9 digits)`, `"u_0"`},
		{short, "string (at most 3 characters)", `""`},
		{ints, "array (at most 2) of number (integer 0..9)", "[]"},
		{point, "object {x, y?}", `{"x":-5}`},
		{shapes, `object with kind: "a"`, `{"kind":"a","parts":[]}`},
		{impossible, "string (at most 1 characters, matching ^ab$)", ""},
		{`{"t":"list","max":1,"item":` + impossible + `}`, "array (at most 1) of string (at most 1 characters, matching ^ab$)", "[]"},
		{`{"t":"union","tag":"k","variants":{"a":{"s":` + impossible + `},"b":{}}}`, `object with k: "a" | "b"`, `{"k":"b"}`},
	} {
		n := node(t, c.schema)
		require.Equal(t, c.description, n.Describe())
		require.Equal(t, c.smallest, string(n.Smallest()))
	}
	require.Equal(t, `{"aim":"trade","port":"AAA"}`, string(parse(t, full).Directive.Smallest()))
	long := node(t, `{"t":"str","maxLength":300,"pattern":"^`+strings.Repeat("é", 254)+`$"}`)
	require.Equal(t, 200, utf8.RuneCountInString(long.Describe()))
}

func TestFreeTextCoversWhatAnAgentReads(t *testing.T) {
	require.Empty(t, parse(t, full).FreeText(), "the view and the observer are for humans")

	const text = `{"t":"str","maxLength":80}`
	var edits []string
	for _, field := range []string{`"kind": {"t": "enum", "values": ["hit"`, `"gold"`, `"width"`, `"players"`, `"aim"`, `"ship"`, `"size"`, `"units"`} {
		edits = append(edits, field, `"note":`+text+","+field)
	}
	m := parse(t, edited(t, append(edits,
		`"fog"`, `"code":`+short+`,"chat":{"t":"list","max":4,"item":{"t":"obj","fields":{"text":`+text+`}}},"fog"`,
		`"maxSpend"`, `"note":{"t":"opt","item":`+text+`},"maxSpend"`,
		`"ping": {"t": "obj", "fields": {`, `"ping": {"t": "obj", "fields": {"note":`+text+",")...))
	want := []string{
		"observation.chat[].text", "observation.order(chase).note", "event.note", "report.note",
		"matchData.note", "lobby.note", "directive.note", "limits.note", "control.chat.ping.note",
	}
	require.Equal(t, want, m.FreeText())
	require.Len(t, m.Warnings(), len(want))
	requireUseful(t, m.Warnings())
}

func TestThinkEvery(t *testing.T) {
	for hz, want := range map[string]int{"20": 1, "15": 1, "8": 3, "0.01": 2000} {
		require.Equal(t, want, parse(t, edited(t, `"hz": 8`, `"hz": `+hz)).ThinkEvery(), hz)
	}
}

func TestDetail(t *testing.T) {
	scoped := parse(t, full)
	plain, _ := workload(t, "chase")
	detail := func(sections []string, ok bool) string {
		if !ok {
			return "refused"
		}
		return strings.Join(sections, " ")
	}
	require.Equal(t, "sea market", detail(scoped.Detail("pilot", nil)))
	require.Equal(t, "sea guns", detail(scoped.Detail("gunner", []string{"guns", "sea", "sea"})))
	require.Equal(t, "sea guns market", detail(scoped.Detail("gunner", []string{"all"})))
	require.Equal(t, "refused", detail(scoped.Detail("gunner", []string{"all", "sky"})))
	require.Empty(t, detail(plain.Detail("lead", nil)))
	require.Equal(t, "refused", detail(plain.Detail("lead", []string{"all"})))
}
