package main

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/runner"
)

func chunk(delta, finish string) string {
	return fmt.Sprintf(`{"id":"c","object":"chat.completion.chunk","model":"m","choices":[{"index":0,"delta":%s,"finish_reason":%s}],"usage":null}`, delta, finish)
}

var openAIDialect = dialect{
	name: "openai", called: "tool_calls", ended: "stop", full: "length", refused: "content_filter", overloaded: 503,
	tooLong: `{"error":{"message":"Please reduce the length of the messages.","type":"invalid_request_error","param":"messages","code":"context_length_exceeded"}}`,
	spent:   `{"error":{"message":"You exceeded your current quota.","type":"insufficient_quota","param":null,"code":"insufficient_quota"}}`,
	failure: func(kind, message string) string {
		return fmt.Sprintf(`{"error":{"message":%q,"type":%q,"param":null,"code":null}}`, message, kind)
	},
	reply: func(arguments, stop string) []string {
		events := []string{chunk(`{"role":"assistant","content":"Here goes."}`, "null")}
		if arguments != "" {
			events = append(events, chunk(`{"tool_calls":[{"index":0,"id":"call_1","type":"function","function":{"name":"policy_deploy","arguments":""}}]}`, "null"))
			for _, part := range []string{arguments[:9], arguments[9:]} {
				events = append(events, chunk(`{"tool_calls":[{"index":0,"function":{"arguments":`+strconv.Quote(part)+`}}]}`, "null"))
			}
		}
		return append(events, chunk("{}", strconv.Quote(stop)),
			`{"choices":[],"usage":{"prompt_tokens":4000,"completion_tokens":50,"total_tokens":4050,"prompt_tokens_details":{"cached_tokens":3000}}}`, "[DONE]")
	},
}

// localServer has no key, no usage, no ids and one index for all calls, and refuses two parameters.
func localServer(t *testing.T, b bench) {
	o := b.author(t, "openai", "",
		status(400, `{"error":"unknown field stream_options"}`),
		status(400, openAIDialect.failure("invalid_request_error", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")),
		stream(
			chunk(`{"reasoning_content":"Hm."}`, "null"),
			chunk(`{"tool_calls":[{"function":{"name":"game_briefing","arguments":"{\"topic\":\"modes\"}"},"extra_content":{"signature":"s"}}]}`, "null"),
			chunk(`{"tool_calls":[{"function":{"name":"game_briefing","arguments":"{\"topic\":\"events\"}"}}]}`, "null"),
			chunk(`{"tool_calls":[{"id":"0","function":{"name":"policy_status"}},{"id":"0","function":{"name":"policy_deploy","arguments":`+policy+`}}]}`, `"stop"`),
		),
		stream(chunk(`{"content":"Done."}`, `"stop"`), `{"choices":[],"usage":{"prompt_tokens":0,"completion_tokens":0}}`))
	require.NoError(t, o.err)
	assert.Equal(t, runner.Usage{ModelCalls: 2, UnmeteredCalls: 2}, o.Usage)
	assert.Empty(t, o.headers[0].Values("Authorization"))
	first, last := o.requests[0], o.requests[3]
	assert.Equal(t, []any{16000.0, true, 16000.0, nil, nil},
		[]any{first.Get("max_tokens"), first.Get("stream_options.include_usage"), last.Get("max_completion_tokens"), last.Get("max_tokens"), last.Get("stream_options")})
	assert.Equal(t, "string", last.Get("tools.1.function.parameters.properties.topic.type"))
	assert.Equal(t, "s", last.Get("messages.2.tool_calls.0.extra_content.signature"))
	assert.Equal(t, "Hm.", last.Get("messages.2.reasoning_content"))
	ids := map[any]bool{nil: true, "": true}
	for i, want := range []string{`"topic":"modes"`, `"topic":"events"`, `"policy":null`, `"ok":true`} {
		id := last.Get(fmt.Sprintf("messages.2.tool_calls.%d.id", i))
		assert.False(t, ids[id], "the id %v is no use", id)
		ids[id] = true
		assert.Equal(t, id, last.Get(fmt.Sprintf("messages.%d.tool_call_id", 3+i)))
		assert.Contains(t, last.Get(fmt.Sprintf("messages.%d.content", 3+i)), want)
	}
}
