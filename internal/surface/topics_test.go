package surface_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/surface"
)

func topic(t require.TestingT, s *surface.Surface, name string) string {
	text, ok := s.Topic(name)
	require.True(t, ok, "no topic %q", name)
	return text
}

// discover reads every topic that an agent can find from the briefing's lines.
func discover(t *testing.T, s *surface.Surface) map[string]string {
	texts := map[string]string{}
	entry := regexp.MustCompile(`(?m)^- ([^:\n]+):`)
	for _, line := range s.Topics() {
		texts[line.Name] = topic(t, s, line.Name)
		if strings.Contains(line.Summary, "Read this exact name") {
			for _, match := range entry.FindAllStringSubmatch(texts[line.Name], -1) {
				texts[match[1]] = topic(t, s, match[1])
			}
		}
	}
	return texts
}

func TestEveryTopicCanBeFoundFromAShortBriefing(t *testing.T) {
	for name, m := range samples(t) {
		s := surface.New(m)
		size := len(encode(t, s.Topics()))
		t.Log(name, size)
		assert.LessOrEqual(t, size, 6_000, name)

		want := []string{"intents", "observation", "events", "report", "mandate", "modes", "types",
			"schema/intent", "schema/observation", "schema/event", "schema/report", "schema/directive"}
		for _, role := range m.Roles.Values {
			want = append(want, "role/"+role, "types/"+role)
		}
		for _, in := range m.Intents {
			want = append(want, "intent/"+in.Kind)
		}
		for _, f := range m.Observation.Fields {
			want = append(want, "observation/"+f.Name)
		}
		for _, guide := range m.Topics {
			want = append(want, guide.Name)
		}
		found := discover(t, s)
		for _, topic := range want {
			assert.NotEmpty(t, found[topic], "%s: %s", name, topic)
		}
	}
}

func TestASmallGameListsEachTopic(t *testing.T) {
	for _, line := range surface.New(awkward(t)).Topics() {
		assert.NotContains(t, line.Summary, "Read this exact name")
		assert.NotEmpty(t, line.Summary, line.Name)
	}
}

func TestTopicsThatDoNotApplyAreAbsent(t *testing.T) {
	s := surface.New(sized{}.manifest(t))
	for _, name := range []string{"", "match-data", "schema/match-data", "schema/limits", "schema/view", "types/", "types/cook", "intent/<kind>"} {
		_, ok := s.Topic(name)
		assert.False(t, ok, name)
	}
}

func TestTopicsStateTheManifest(t *testing.T) {
	s := surface.New(awkward(t))
	for name, facts := range map[string][]string{
		"maps/river":        {"Hold the ford."},
		"role/scout":        {"Looks around.", ": move, signal, signal_update.", "in full: map."},
		"intents":           {"gameCode: blocked.", "- x: integer 0..63", "## Intent cast<Fire>.v2"},
		"intent/move":       {"Roles: lead, scout.", "- X?: number -0.5..1e+300", "at most 8 characters matching ^[a-z]*/$"},
		"intent/decode":     {"- order: object, by its op\n  - with op \"go\"\n    - path: list (max 3) of list (max 2) of integer 0..9\n"},
		"observation":       {"The field, under fog.", "integer 0..9007199254740991", "Sections: army, map."},
		"observation/units": {"- units: list (max 4) of object. Units in sight.\n  - team: \"red\" | \"blue\"\n"},
		"match-data":        {"- heights: list"},
		"events":            {`"hit" | "spotted"`},
		"report":            {"- score: integer 0..100"},
		"mandate":           {`"bold" | "wary"`, "- noFire?: boolean"},
		"modes":             {"up to 10 a call", "2.5 a second", "every 4 ticks", "7 ms", "past 9", "11 lines", "Up to 4 steps", "at most 40 ahead"},
		"types/scout":       {"export type Intent = MoveIntent | SignalIntent | SignalUpdateIntent;"},
		"signals":           {"## Signal help\n\nAsk for help.\n\nSent by: scout.", "- lead answers help.", "after 100 ticks", "have 2 open"},
	} {
		for _, fact := range facts {
			assert.Contains(t, topic(t, s, name), fact, name)
		}
	}
	assert.NotContains(t, topic(t, s, "types/scout"), "DecodeIntent")
}

func TestLargeOverviewsBecomeIndexes(t *testing.T) {
	s := surface.New(sized{kinds: 200, fields: 100, probe: `{"t":"obj","fields":{"inner":{"t":"bool","doc":"` + strings.Repeat("long ", 300) + `"}}}`, nameLen: 48}.manifest(t))
	assert.Contains(t, topic(t, s, "intents"), "- kind199")
	assert.NotContains(t, topic(t, s, "intents"), "integer 0..63")
	assert.Contains(t, topic(t, s, "observation"), "- probe: object")
	assert.NotContains(t, topic(t, s, "observation"), "inner")
	assert.Contains(t, topic(t, s, "observation/probe"), "inner")
}
