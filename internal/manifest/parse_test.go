package manifest_test

import (
	"fmt"
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
)

func fieldNames(fields []manifest.Field) (names []string) {
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return names
}

func TestParseReadsEveryMemberInOrder(t *testing.T) {
	m := parse(t, full)
	require.Equal(t, []any{"harbour", "1.4.0", "Harbour", 20}, []any{m.ID, m.Version, m.Title, m.TickRate})
	require.Equal(t, []string{"north", "east"}, m.Teams.Values)
	require.Equal(t, map[string]string{"pilot": "Steers.", "gunner": "Fires."}, m.RoleDocs)
	require.Equal(t, manifest.Topic{Name: "tides", Summary: "When the water turns.", Text: "Every 600 ticks."}, m.Topics[0])
	require.Equal(t, []string{"tick", "fog", "depths", "chart", "order", "signals"}, fieldNames(m.Observation.Fields))
	require.Equal(t, "Whether sight is halved.", m.Observation.Field("fog").Node.Doc)
	require.True(t, m.Observation.Field("order").Optional)
	require.Equal(t, "Stay.", m.Observation.Field("order").Node.Variants[0].Doc)
	require.True(t, m.MatchOptions.Field("map").Node.Replace)
	require.Equal(t, "starters/trader.js", m.Skills[0].Files[1].Path)
	require.Equal(t, []manifest.Starter{{Path: "sailing/starters/trader.js", Summary: "Stays in port.", Roles: []string{"pilot"}}}, m.Starters)
	require.Equal(t, "CoverSignal", m.Signals.Kinds[0].TypeName())
	require.Equal(t, []manifest.Card{{Kind: "cover", Where: []byte(`{"side":["port"]}`)}}, m.Signals.Cards["gunner"])

	require.Same(t, &m.Intents[1], m.Intent("fire.volley"))
	require.Nil(t, m.Intent("Move"))
	require.True(t, m.Intent("move").Allows("pilot"))
	require.False(t, m.Intent("move").Allows("gunner"))

	require.Equal(t, []string{"x"}, fieldNames(m.Control.Chat.Ping.Fields))
	require.Equal(t, manifest.Control{
		Intents:  manifest.IntentsMode{PerSecond: 2.5, Burst: 8},
		Sequence: &manifest.SequenceMode{MaxSteps: 16, MaxTicksAhead: 200, MinSpacingTicks: 2},
		Policy: &manifest.PolicyMode{
			Runtimes: []string{"js", "wasm"}, Hz: 8, MsPerCall: 20, MemoryBytes: 16 << 20,
			MaxArtifactBytes: 200_000, MaxIntentsPerCall: 4, MaxLogLines: 10, MaxLogLineBytes: 200,
		},
		Practice: &manifest.PracticeMode{MaxTicks: 6000, Concurrent: 2},
		Pool:     &manifest.PoolMode{MaxPublishedPerPrincipal: 3},
		Stream:   &manifest.StreamMode{MaxHz: 10, IntentsPerTick: 2},
		Chat:     &manifest.ChatMode{MaxTellChars: 500, MaxSayChars: 280, Ping: m.Control.Chat.Ping},
		Pausable: &manifest.PausableMode{MaxPauseSeconds: 60},
		Signals:  &manifest.SignalsMode{PerSecond: 0.5, Burst: 3, MaxOpen: 4, TTLTicks: 400, KeepTicks: 100},
	}, m.Control)
}

func TestSpellingDoesNotMatter(t *testing.T) {
	want := parse(t, full)
	for name, source := range map[string]string{
		"stored form": string(want.JSON),
		"BOM":         "\ufeff" + full,
		"CRLF":        strings.ReplaceAll(full, "\n", "\r\n"),
		"floats":      edited(t, `"tickRate": 20`, `"tickRate": 20.0`, "1000000", "1e6", `"min": 0`, `"min": -0`, "2.5", "25E-1"),
		"escapes":     edited(t, `"title": "Harbour"`, `"\u0074itle": "\u0048arbour"`, "guide/", `guide\/`),
	} {
		require.Equal(t, want, parse(t, source), name)
	}
}

func TestVariantsInEachForm(t *testing.T) {
	n := node(t, `{"t":"union","tag":"is","variants":{
		"wrapped":{"fields":{"t":{"t":"bool"}}},
		"node":{"t":"obj","fields":{"a":{"t":"bool"}}},
		"bare":{"fields":{"t":"bool"},"doc":{"t":"bool"},"t":{"t":"bool"}},
		"empty":{}}}`)
	var got [][]string
	for _, v := range n.Variants {
		got = append(got, fieldNames(v.Fields))
	}
	require.Equal(t, [][]string{{"t"}, {"a"}, {"fields", "doc", "t"}, nil}, got)
}

func TestFrontMatterAsPeopleWriteIt(t *testing.T) {
	for _, header := range []string{
		`---\r\nname: sailing\r\n---\r\n`,
		`\ufeff---\ndescription: Tip: tack early\nname: \"sailing\"\n---\n`,
		`---\nname: 'sailing' # the folder\nmetadata:\n  name: other\n---\n`,
	} {
		m := parse(t, edited(t, `---\nname: sailing\ndescription: How to sail.\n---\n`, header))
		require.Equal(t, "sailing", m.Skills[0].Name)
	}
}

func TestSpelledOutSignalMembersAreLeftOut(t *testing.T) {
	const list = `{"t":"list","max":4,"item":{"t":"obj","fields":{}}}`
	m := parse(t, edited(t,
		`"move": {`, `"signal":{"roles":["pilot"],"doc":"","params":{"signal":{"t":"union","tag":"kind","variants":{"cover":{}}}}},
			"signal_update":{"roles":[],"doc":"","params":{"id":{"t":"id","prefix":"sg"},"update":{"t":"enum","values":["ack"]}}},"move": {`,
		`"fog":`, `"signals":{"t":"obj","fields":{"inbox":`+list+`,"sent":`+list+`}},"fog":`))
	plain := parse(t, full)
	require.Equal(t, plain.Intents, m.Intents)
	require.Equal(t, plain.Observation, m.Observation)
}

func TestTypeNamesAreDistinctIdentifiers(t *testing.T) {
	var intents strings.Builder
	for _, kind := range []string{"move_to", "move.to", "moveTo", "MoveTo2", "Buy<gold>", "a..", "Signal"} {
		fmt.Fprintf(&intents, `%q:{"roles":["pilot"],"params":{},"doc":""},`, kind)
	}
	var names []string
	for _, intent := range parse(t, edited(t, `"move": {`, intents.String()+`"move": {`)).Intents {
		require.True(t, token.IsIdentifier(intent.TypeName()))
		names = append(names, intent.TypeName())
	}
	require.Equal(t, []string{
		"MoveToIntent", "MoveToIntent2", "MoveToIntent3", "MoveTo2Intent", "BuyGoldIntent", "AIntent", "SignalIntent2",
		"MoveIntent", "FireVolleyIntent", "SignalIntent", "SignalUpdateIntent",
	}, names)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(full))
	f.Add(parse(f, full).JSON)
	f.Add([]byte(`{"id":1,"id":[{}],} // x`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := manifest.Parse(data)
		if err != nil {
			requireUseful(t, err.(manifest.Problems)) //nolint:errorlint // Parse promises the bare type
			return
		}
		require.Equal(t, m, parse(t, string(m.JSON)))
		require.Nil(t, m.Directive.Guard(m.Directive.Smallest(), nil))
		require.Len(t, m.Warnings(), len(m.FreeText()))
	})
}
