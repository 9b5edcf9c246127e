package main

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var anthropicDialect = dialect{
	name: "anthropic", called: "tool_use", ended: "end_turn", full: "max_tokens", refused: "refusal", overloaded: 529,
	tooLong: `{"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long: 9000 tokens > 8000 maximum"}}`,
	spent:   `{"type":"error","error":{"type":"rate_limit_error","message":"No.","details":{"error_code":"enforced_spend_limit_reached"}}}`,
	failure: func(kind, message string) string {
		return fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q}}`, kind, message)
	},
	reply: func(arguments, stop string) []string {
		events := []string{`{"type":"message_start","message":{"id":"msg_1","type":"message","role":"assistant","content":[],"model":"m","stop_reason":null,` +
			`"usage":{"input_tokens":1000,"cache_creation_input_tokens":0,"cache_read_input_tokens":3000,"output_tokens":1}}}`, `{"type":"ping"}`}
		index := 0
		block := func(start string, deltas ...string) {
			events = append(events, fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, index, start))
			for _, delta := range deltas {
				events = append(events, fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":%s}`, index, delta))
			}
			events = append(events, fmt.Sprintf(`{"type":"content_block_stop","index":%d}`, index))
			index++
		}
		block(`{"type":"thinking","thinking":"","signature":""}`, `{"type":"thinking_delta","thinking":"Hm <&>."}`, `{"type":"signature_delta","signature":"c2ln"}`)
		block(`{"type":"redacted_thinking","data":"b3BhcXVl"}`)
		block(`{"type":"text","text":""}`)
		block(`{"type":"text","text":""}`, `{"type":"text_delta","text":"Here goes."}`)
		if arguments != "" {
			block(`{"type":"tool_use","id":"call_1","name":"policy_deploy","input":{}}`,
				`{"type":"input_json_delta","partial_json":`+strconv.Quote(arguments[:9])+`}`, `{"type":"input_json_delta","partial_json":`+strconv.Quote(arguments[9:])+`}`)
		}
		return append(events, `{"type":"message_delta","delta":{"stop_reason":"`+stop+`","stop_sequence":null},"usage":{"output_tokens":50}}`, `{"type":"message_stop"}`)
	},
}

func thinkingAndCaching(t *testing.T, b bench) {
	d := anthropicDialect
	o := b.author(t, d.name, key, stream(d.reply(policy, d.called)...), stream(d.reply("", d.ended)...))
	require.NoError(t, o.err)
	first, second := o.requests[0], o.requests[1]
	assert.Equal(t, decode(`{"role":"assistant","content":[
		{"type":"thinking","thinking":"Hm <&>.","signature":"c2ln"}, {"type":"redacted_thinking","data":"b3BhcXVl"},
		{"type":"text","text":"Here goes."}, {"type":"tool_use","id":"call_1","name":"policy_deploy","input":`+policy+`}]}`).Value, second.Get("messages.1"))
	assert.Equal(t, "call_1", second.Get("messages.2.content.0.tool_use_id"))
	assert.Equal(t, "ephemeral", second.Get("cache_control.type"))
	assert.Equal(t, "string", second.Get("tools.1.input_schema.properties.topic.type"))
	for _, prefix := range []string{"system", "tools", "messages.0"} {
		assert.Equal(t, first.Get(prefix), second.Get(prefix))
	}
}
