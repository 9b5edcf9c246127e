package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/runner/model"
)

func TestALongMatchFitsAndSeldomBreaksTheCache(t *testing.T) {
	filler := strings.Repeat("é", 12_000)
	rapid.Check(t, func(t *rapid.T) {
		room, rate := rapid.Int64Range(60_000, 120_000).Draw(t, "room"), rapid.Int64Range(2, 5).Draw(t, "bytes a token")
		h := &history{Request: model.Request{System: filler}}
		lasting := []model.Call{
			{ID: "b", Name: "game_briefing", Arguments: "{}", Result: filler[:6000]},
			{ID: "s", Name: "game_skill", Arguments: `{"name":"s"}`, Result: filler[:9000]},
			{ID: "m", Name: "game_wait", Arguments: "{}", Result: `{"messages":[{"text":"Defend."}]}`},
			{ID: "p", Name: "policy_deploy", Arguments: "{}", Result: `{"ok":true}`},
		}
		h.Turns = []model.Turn{{Calls: []model.Call{{ID: "old", Name: "policy_deploy", Arguments: "{}", Result: `{"ok":true}`}}}, {Calls: lasting}}
		const turns = 120
		shortened := 0
		for n := range turns {
			newest := model.Call{ID: fmt.Sprint(n), Name: "game_observe", Arguments: "{}", Result: filler[:2*rapid.IntRange(2000, 6000).Draw(t, "size")]}
			h.Turns = append(h.Turns, model.Turn{Calls: []model.Call{newest}, Thinking: "signed"})
			if h.tokens() > room {
				shortened++
				require.True(t, h.shorten(room))
				require.Equal(t, lasting, h.Turns[0].Calls)
				require.Equal(t, newest, h.Turns[len(h.Turns)-1].Calls[0])
				require.False(t, slices.ContainsFunc(h.Turns, func(turn model.Turn) bool { return turn.Thinking != "" }))
			}
			counted := h.size(h.Turns) / rate
			require.LessOrEqual(t, counted, min(room, h.tokens()+1))
			h.calibrate(counted)
		}
		require.Less(t, shortened, turns/4)
	})
}

func TestOneHugeTurnIsCut(t *testing.T) {
	h := &history{Request: model.Request{Turns: []model.Turn{{Calls: []model.Call{{Result: strings.Repeat("é", 12_000)}, {Result: "short"}}}}}}
	require.True(t, h.shorten(2000))
	assert.True(t, strings.HasSuffix(h.Turns[0].Calls[0].Result, "é"+cutMark))
	assert.Equal(t, "short", h.Turns[0].Calls[1].Result)
	h.System = strings.Repeat("x", 5000)
	assert.False(t, h.shorten(2000))
}

func TestNoRunOfCallsPassesALimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		price := func(name string) float64 { return rapid.Float64Range(0, 80).Draw(t, name) }
		limits := Limits{Tokens: rapid.Int64Range(1, 300_000).Draw(t, "tokens"), CostUSD: rapid.Float64Range(0.001, 5).Draw(t, "cost")}
		prices := &Prices{price("input"), price("output"), price("read"), price("write")}
		m, truth := newMeter(Job{Limits: limits}, Runner{Prices: prices}), newMeter(Job{}, Runner{Prices: prices})
		for {
			input := rapid.Int64Range(3000, 50_000).Draw(t, "input")
			output, err := m.allow(input, 8000)
			if err != nil {
				break
			}
			used := model.Usage{Input: &input, Output: new(rapid.Int64Range(0, output).Draw(t, "output")), CacheRead: rapid.Int64Range(0, input).Draw(t, "read")}
			used.CacheWrite = rapid.Int64Range(0, input-used.CacheRead).Draw(t, "written")
			if truth.add(used, 0, 0); rapid.Bool().Draw(t, "unknown") {
				used = model.Usage{}
			}
			m.add(used, input, output)
		}
		require.LessOrEqual(t, *truth.total.InputTokens+*truth.total.OutputTokens, limits.Tokens)
		require.LessOrEqual(t, *truth.total.CostUSD, limits.CostUSD+1e-9)
	})
}

func FuzzArguments(f *testing.F) {
	for text, want := range map[string]string{
		"": "{}", "null": "{}", `"{\"a\":1}"`: `{"a":1}`, "```json\n{\"a\": 9007199254740993, \"b\": null}\n```": `{"a":9007199254740993}`,
		"[1]": "", `{"a":`: "", `{"a":1}{"a":1}`: "", `{"a":1,"a":2}`: "",
	} {
		got, ok := parse(text)
		if assert.Equal(f, want != "", ok, text); ok {
			assert.Equal(f, want, got.String())
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		arguments, _ := parse(text)
		sent := jsontext.Value(arguments.with("key", "k").String())
		require.True(t, sent.IsValid() && sent.Kind() == '{', "%s", sent)
	})
}
