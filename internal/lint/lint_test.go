package lint_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/internal/lint"
	"github.com/seatline/seatline/internal/manifest"
)

const (
	chase = `{"id": "chase", "version": "1", "title": "Chase", "doc": "Reach the runner before time is up.", "tickRate": 20,
	"teams": {"t": "enum", "values": ["red", "blue"]}, "roles": {"t": "enum", "values": ["lead", "wing"]},
	"errors": {"t": "enum", "values": ["blocked"]}, "opponents": {"t": "enum", "values": ["easy"]},
	"roleDocs": {"lead": "Plays the side.", "wing": "Watches."}, "topics": {},
	"intents": {"move": {"roles": ["lead"], "params": {"x": {"t": "int", "min": 0, "max": 63}}, "doc": "Walk to a column."}},
	"observation": {"t": "obj", "fields": {` + seen + `}}, "view": {"t": "obj", "fields": {}}, "report": {"t": "bool"},
	"event": {"t": "obj", "fields": {"tick": {"t": "int", "min": 0, "max": 9}, "kind": {"t": "enum", "values": ["seen"]}}},
	"directive": {"t": "obj", "fields": {}}, "skills": [], "control": {"intents": {"perSecond": 10, "burst": 20}}}`
	seen    = `"seenAt": {"t": "int", "min": 10, "max": 99}`
	boolean = `{"t": "bool"}`
)

var usual = lint.Assumptions{PollsPerMinute: 10, BytesPerToken: 4, PricePerMillion: 5}

func parse(t *testing.T, oldNew ...string) *manifest.Manifest {
	t.Helper()
	m, err := manifest.Parse([]byte(strings.NewReplacer(oldNew...).Replace(chase)))
	require.NoError(t, err)
	return m
}

func check(t *testing.T, recorded io.Reader, oldNew ...string) *lint.Report {
	t.Helper()
	report, err := lint.Check(parse(t, oldNew...), recorded, usual)
	require.NoError(t, err)
	return report
}

func found(t *testing.T, report *lint.Report) string {
	var all []string
	for _, f := range report.Findings {
		assert.True(t, f.Cause != "" && f.Fix != "" && f.Severity == lint.Warning, "%+v", f)
		all = append(all, f.Code+" "+f.Path)
	}
	return strings.Join(all, ", ")
}

func field(name, schema string) []string { return []string{seen, seen + `, "` + name + `": ` + schema} }

func intents(n int, doc string) []string {
	var more strings.Builder
	for i := range n {
		fmt.Fprintf(&more, `"order%d": {"roles": ["lead"], "params": {"x": %s}, "doc": "%s"}, `, i, boolean, strings.ReplaceAll(doc, "#", fmt.Sprint(i)))
	}
	return []string{`"move": {`, more.String() + `"move": {`}
}

var findings = []struct {
	want   string
	oldNew []string
}{
	{"", nil},
	{"doc-missing doc", []string{"Reach the runner before time is up.", " "}},
	{"doc-weak doc", []string{"Reach the runner before time is up.", "A game."}},
	{"", []string{"Reach the runner before time is up.", "時間切れまでに走者を捕まえる。"}},
	{"doc-missing roleDocs.wing", []string{`, "wing": "Watches."`, ""}},
	{"doc-missing intents.move.doc", []string{"Walk to a column.", ""}},
	{"doc-weak intents.move.doc", []string{"Walk to a column.", "Move."}},
	{"doc-weak intents.move.doc", []string{"Walk to a column.", "Walks. TODO: where?"}},
	{"doc-weak intents.move.doc", intents(1, "Walk to a column.")},
	{"doc-weak observation.goldLeft", field("goldLeft", `{"t": "bool", "doc": "The gold left."}`)},
	{"doc-missing topics.map.summary", []string{`"topics": {}`, `"topics": {"map": {"summary": "", "text": "A ring."}}`}},
	{"doc-missing observation", field("one", boolean+`, "two": `+boolean+`, "three": `+boolean+`, "four": `+boolean)},
	{"doc-absent-tool roleDocs.wing", []string{"Watches.", "Call policy_deploy, then game_wait."}},
	{"doc-hidden-text roleDocs.wing", []string{"Watches.", `Watches\u202e.`}},
	{"name-cryptic observation.rng", field("rng", boolean)},
	{"", append(field("rng", boolean), "Watches.", "Watches: rng is the range.")},
	{"", field("hp", boolean+`, "dx": `+boolean)},
	{"name-lookalike observation", field("seenat", boolean)},
	{"", field("piece", `{"t": "enum", "values": ["k", "K"]}`)},
	{"name-style observation.gold_left", field("gold_left", boolean)},
	{"name-clash errors", []string{"blocked", "expired"}},
	{"name-clash teams", []string{`"blue"`, `"wing"`}},
	{"free-text observation.name", field("name", `{"t": "str", "maxLength": 40}`)},
	{"list-empty observation.units", field("units", `{"t": "list", "max": 0, "item": `+boolean+`}`)},
	{"list-large observation.units", field("units", `{"t": "list", "max": 10000, "item": `+boolean+`}`)},
	{"", field("units", `{"t": "ints", "maxItems": 4096, "min": 0, "max": 9}`)},
	{"text-large observation.grid", field("grid", `{"t": "str", "maxLength": 50000, "pattern": "^[.#]*$"}`)},
	{"", field("grid", `{"t": "str", "maxLength": 50000, "pattern": "^[.#]{64}$"}`)},
	{"size-limit report", []string{`"report": ` + boolean, `"report": {"t": "list", "max": 900, "item": {"t": "num", "min": 0, "max": 1}}`}},
	{"observation-large observation", field("rows", `{"t": "list", "max": 250, "item": {"t": "ints", "maxItems": 250, "min": 0, "max": 9}}`)},
	{"tools-abridged intents", intents(40, "Gives order #.")},
}

func TestEachRuleFindsItsFaultAndNoOther(t *testing.T) {
	manual, err := os.ReadFile("../../docs/lint.md")
	require.NoError(t, err)
	for _, try := range findings {
		assert.Equal(t, try.want, found(t, check(t, nil, try.oldNew...)), "%q", try.oldNew)
		if code, _, ok := strings.Cut(try.want, " "); ok {
			assert.Contains(t, string(manual), "| `"+code+"` |")
		}
	}
}

func TestOneHabitDoesNotBuryTheRest(t *testing.T) {
	report := check(t, nil, intents(60, "")...)
	assert.Len(t, report.Findings, 50+1)
	assert.Equal(t, map[string]int{"doc-missing": 10}, report.Omitted)
}

func TestTheExamplesDrawNoFalseAlarm(t *testing.T) {
	for _, example := range []string{"tag", "cards", "colony", "shell"} {
		m, err := gamefolder.Manifest(os.DirFS("../../examples/" + example))
		require.NoError(t, err)
		report, err := lint.Check(m, nil, usual)
		require.NoError(t, err)
		assert.Empty(t, report.Findings, example)
	}
}

func TestTheWorstCaseIsThatOfTheLargestValue(t *testing.T) {
	for schema, largest := range map[string]string{
		`{"t": "ints", "maxItems": 2, "min": -10, "max": 9}`:                                `[-10,-10]`,
		`{"t": "list", "max": 0, "item": ` + boolean + `}`:                                  `[]`,
		`{"t": "opt", "item": {"t": "id", "prefix": "un"}}`:                                 `"un_123456789"`,
		`{"t": "num", "min": -1, "max": 1}`:                                                 `-0.0000012345678901234567`,
		`{"t": "str", "maxLength": 2}`:                                                      `"\u0001\u0001"`,
		`{"t": "str", "maxLength": 9, "pattern": "^[a\"]{1,3}$"}`:                           `"\"\"\""`,
		`{"t": "str", "maxLength": 2, "pattern": "^[a世]*$"}`:                                `"世世"`,
		`{"t": "union", "tag": "op", "variants": {"a": {"on": ` + boolean + `}, "bb": {}}}`: `{"op":"a","on":false}`,
	} {
		m, value := parse(t, field("probe", schema)...), `{"seenAt":99,"probe":`+largest+`}`
		clean, violation := m.Observation.Clean(nil, []byte(value))
		require.Nil(t, violation, schema)
		assert.EqualValues(t, len(clean), check(t, nil, field("probe", schema)...).Observation.WorstBytes, schema)
	}
}

func TestAnAbsurdSchemaOverflowsNothing(t *testing.T) {
	const depth = 30
	report := check(t, nil, field("deep", strings.Repeat(`{"t": "list", "max": 9007199254740991, "item": `, depth)+boolean+strings.Repeat("}", depth))...)
	assert.Equal(t, math.MaxFloat64, report.Observation.WorstBytes)
	assert.True(t, report.Observation.Cut)
	assert.Contains(t, found(t, report), "size-limit observation")
	_, err := json.Marshal(report)
	require.NoError(t, err)
}

func TestRecordedObservationsAreMeasuredAsAnAgentGetsThem(t *testing.T) {
	report := check(t, strings.NewReader("\ufeff{ \"seenAt\" : 1e1 }\r\n\n{\"seenAt\":100}\n{\"seenAt\":11}"))
	assert.Equal(t, lint.ObservationSize{WorstBytes: 13, Source: lint.FromFile, Samples: 2, MeanBytes: 13, P95Bytes: 13, MaxBytes: 13}, report.Observation)
	assert.Equal(t, "observation-withheld observation.seenAt", found(t, report))
	assert.Contains(t, report.Findings[0].Cause, "line 3")

	for says, text := range map[string]string{"no line": "", "line 1 fails": "[\n{}\n]", "line 1 of": strings.Repeat(" ", 5<<20)} {
		_, err := lint.Check(parse(t), strings.NewReader(text), usual)
		assert.ErrorContains(t, err, says)
	}
}

func TestTheCostFollowsFromItsAssumptions(t *testing.T) {
	report := check(t, nil)
	assert.Equal(t, report, check(t, nil), "sampling is seeded")
	assert.EqualValues(t, 4, report.Cost.ObservationTokens, "13 bytes")
	assert.InDelta(t, 4*600*5/1e6, report.Cost.ObservationsUSD, 1e-9)
	assert.InDelta(t, float64(report.Tools.Bytes)/4*600*5/1e6, report.Cost.ToolsUSD, 0.003)
	assert.InDelta(t, report.Cost.ObservationsUSD+report.Cost.ToolsUSD, report.Cost.TotalUSD, 1e-9)

	for says, bad := range map[string]lint.Assumptions{
		"polls": {BytesPerToken: 4}, "bytes": {PollsPerMinute: 1}, "price": {PollsPerMinute: 1, BytesPerToken: 4, PricePerMillion: math.NaN()},
	} {
		_, err := lint.Check(parse(t), nil, bad)
		assert.ErrorContains(t, err, says)
	}
}
