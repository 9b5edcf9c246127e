package manifest_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
)

const (
	boolean = `{"t":"bool"}`
	integer = `{"t":"int","min":-5,"max":1000}`
	number  = `{"t":"num","min":-1,"max":1e300}`
	enum    = `{"t":"enum","values":["red","a<b>"]}`
	unitID  = `{"t":"id","prefix":"u"}`
	short   = `{"t":"str","maxLength":3}`
	maze    = `{"t":"str","maxLength":8,"pattern":"^[.#]*$"}`
	ints    = `{"t":"ints","maxItems":2,"min":0,"max":9}`
	point   = `{"t":"obj","fields":{"x":` + integer + `,"y":{"t":"opt","item":` + integer + `}}}`
	shapes  = `{"t":"union","tag":"kind","variants":{"a":{"fields":{"parts":{"t":"list","max":3,"item":
		{"t":"union","tag":"kind","variants":{"b":{"fields":{"s":{"t":"str","maxLength":9},"n":{"t":"opt","item":{"t":"num","min":-9,"max":9}}}},"c":{}}}}}}}}`
)

func TestCleanNormalises(t *testing.T) {
	for _, c := range []struct{ schema, src, want string }{
		{boolean, " \t\r\ntrue ", "true"},
		{integer, "3.0", "3"},
		{integer, "1e3", "1000"},
		{integer, "-0", "0"},
		{integer, "-0.0e5", "0"},
		{integer, "-50E-1", "-5"},
		{number, "0.50000000000000000000000000000000001337", "0.5"},
		{number, "123456789012345678901234567890", "1.2345678901234568e+29"},
		{enum, `"a\u003cb\u003E"`, `"a<b>"`},
		{unitID, `"u_123456789"`, `"u_123456789"`},
		{short, `"\ud83d\ude00\/é"`, `"😀/é"`},
		{short, `"\u000a\"\u0000"`, `"\n\"\u0000"`},
		{ints, "[ 1 , 2.0 ]", "[1,2]"},
		{point, `{ "y" : 1 , "\u0078" : 2 }`, `{"y":1,"x":2}`},
		{shapes, `{"parts":[{"s":"\\\"}],\\","kind":"b"},{"kind":"c"}],"kind":"\u0061"}`, `{"kind":"a","parts":[{"kind":"b","s":"\\\"}],\\"},{"kind":"c"}]}`},
	} {
		got, violation := node(t, c.schema).Clean([]byte("kept "), []byte(c.src))
		require.Nil(t, violation, c.src)
		require.Equal(t, "kept "+c.want, string(got))
	}
}

func TestViolations(t *testing.T) {
	for _, c := range []struct {
		schema, code, path string
		sources            []string
	}{
		{boolean, "type", "", []string{"", "null", "1", "tru", "true false", "truex", "\ufefftrue", "true\x00"}},
		{integer, "type", "", []string{`"1"`, "01", "-", "+1", "1.", ".5", "1e", "0x1", "NaN", "- 1"}},
		{integer, "not_integer", "", []string{"1.5", "1e-1"}},
		{integer, "range", "", []string{"1001", "-6", "1e999", "18446744073709551617"}},
		{number, "range", "", []string{"1e999", "-1e999", "-1.01"}},
		{enum, "enum", "", []string{`"SECRET"`, `"Red"`, `""`}},
		{unitID, "pattern", "", []string{`"u_"`, `"v_1"`, `"u-1"`, `"u_1234567890"`, `"u_1\n"`, `"u_٣"`}},
		{short, "type", "", []string{`"a`, `"a\`, `"\x"`, `"\ud83d"`, `"\ude00a"`, "\"\xff\"", "\"\\n\xff\"", "\"\n\"", "\"\xed\xa0\x80\""}},
		{short, "too_long", "", []string{`"SECRET"`, `"😀😀😀😀"`}},
		{maze, "pattern", "", []string{`"SECRET"`, `"..\n"`}},
		{ints, "type", "", []string{"{}", "[1 2]", "[1"}},
		{ints, "type", "[1]", []string{"[1,]", "[1,null]", "[1," + strings.Repeat("[", 100_000)}},
		{ints, "too_long", "", []string{"[1,2,3]"}},
		{point, "type", "", []string{"[]", `{"x":1,}`, `{"x" 1}`, `{"x":1`, `{,"x":1}`, `{"x":1}}`, `{"x":1"y":123456}`, `{,"x":123456}`}},
		{point, "type", "y", []string{`{"x":1,"y":null}`}},
		{point, "missing_field", "x", []string{"{}", `{"y":1}`}},
		{point, "unknown_field", "?", []string{`{"x":1,"SECRET":1}`, `{"":1}`}},
		{point, "unknown_field", "x", []string{`{"x":1,"x":1}`, `{"x":1,"\u0078":1}`}},
		{shapes, "tag", "kind", []string{"{}", `{"parts":[]}`, `{"kind":"SECRET"}`, `{"kind":1}`}},
		{shapes, "unknown_field", "kind", []string{`{"kind":"a","parts":[],"kind":"a"}`}},
		{shapes, "type", "", []string{`{"parts":"`, `{"parts":` + strings.Repeat("[", 100_000)}},
		{shapes, "unknown_field", "parts[1].?", []string{`{"parts":[{"kind":"c"},{"SECRET":1,"kind":"c"}],"kind":"a"}`}},
		{shapes, "missing_field", "parts[0].s", []string{`{"kind":"a","parts":[{"kind":"b"}]}`}},
	} {
		n := node(t, c.schema)
		for _, src := range c.sources {
			out, v := n.Clean([]byte("kept"), []byte(src))
			require.NotNil(t, v, "%.40q", src)
			require.Equal(t, [2]string{c.code, c.path}, [2]string{v.Code, v.Path}, "%.40q", src)
			require.NotContains(t, v.Error(), "SECRET")
			require.Equal(t, "kept", string(out))
		}
	}
}

func TestWideObjects(t *testing.T) {
	var fields, members []string
	for i := range 130 {
		fields = append(fields, fmt.Sprintf(`"f%d":%s`, i, point))
		members = append(members, fmt.Sprintf(`"f%d":{"x":0}`, 129-i))
	}
	n := node(t, `{"t":"obj","fields":{`+strings.Join(fields, ",")+"}}")
	guard := func(members ...string) *manifest.Violation {
		return n.Guard([]byte("{"+strings.Join(members, ",")+"}"), nil)
	}
	require.Nil(t, guard(members...))
	require.Equal(t, "f129", guard(members[1:]...).Path)
	require.Equal(t, "f65", guard(members[64], members[0], members[64]).Path)
	expected := guard(`"other":0`).Expected
	require.LessOrEqual(t, utf8.RuneCountInString(expected), 200)
	require.True(t, strings.HasSuffix(expected, " more)}"), expected)
}

type recorder []string

func (r *recorder) note(v ...any)   { *r = append(*r, fmt.Sprint(v...)) }
func (r *recorder) BeginObject()    { r.note("{") }
func (r *recorder) Key(name string) { r.note(name, ":") }
func (r *recorder) EndObject(n int) { r.note("}", n) }
func (r *recorder) BeginList()      { r.note("[") }
func (r *recorder) EndList(n int)   { r.note("]", n) }
func (r *recorder) Int(v int64)     { r.note("int", v) }
func (r *recorder) Float(v float64) { r.note("float", v) }
func (r *recorder) Bool(v bool)     { r.note(v) }
func (r *recorder) String(v []byte) { r.note(string(v)) }

func TestSinkGetsTheTagFirstAndCounts(t *testing.T) {
	var got recorder
	require.Nil(t, node(t, shapes).Guard([]byte(`{"parts":[{"n":2,"s":"\u0041","kind":"b"}],"kind":"a"}`), &got))
	require.Nil(t, node(t, ints).Guard([]byte(`[1.0]`), &got))
	require.Equal(t, "{ kind: a parts: [ { kind: b n: float2 s: A }3 ]1 }2 [ int1 ]1", strings.Join(got, " "))
}

func TestCleanIntent(t *testing.T) {
	m := parse(t, full)
	out, intent, v := m.CleanIntent(nil, []byte(`{"x":3.0, "kind":"move"}`))
	require.Nil(t, v)
	require.Same(t, m.Intent("move"), intent)
	require.Equal(t, `{"kind":"move","x":3}`, string(out))

	for src, want := range map[string][3]string{
		`{"kind":"move","x":64}`:  {"range", "x", `MoveIntent["x"]: number (integer 0..63)`},
		`{"kind":"move"}`:         {"missing_field", "x", `MoveIntent["x"]: number (integer 0..63)`},
		`{"kind":"move","z":1}`:   {"unknown_field", "?", `MoveIntent: object {kind, x, speed?}`},
		`{"kind":"move","x":1} 1`: {"type", "", `MoveIntent: one JSON value, with nothing after it`},
		`{"kind":"fly"}`:          {"tag", "kind", `Intent["kind"]: "move" | "fire.volley" | "signal" | "signal_update"`},
		`"move"`:                  {"type", "", `Intent: object with kind: "move" | "fire.volley" | "signal" | "signal_update"`},
		`{"kind":"fire.volley","units":[{"id":"7"}]}`: {"pattern", "units[0].id", `FireVolleyIntent["units"][number]["id"]: string (id: "u_" and 1-9 digits)`},
	} {
		out, intent, v := m.CleanIntent(nil, []byte(src))
		require.Nil(t, out)
		require.Nil(t, intent)
		require.Equal(t, want, [3]string{v.Code, v.Path, v.Expected})
	}
}
