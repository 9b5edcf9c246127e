package runner

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/runner/model"
)

const (
	maxCallsPerTurn = 32
	// noReply stands for an empty turn, which providers refuse.
	noReply = "…"
)

// object is a call's arguments, with each value as it was written.
type object map[string]jsontext.Value

// with sets a member, unless the value is a nil pointer.
func (o object) with(name string, value any) object {
	if data, err := json.Marshal(value); err == nil && string(data) != "null" {
		o[name] = data
	}
	return o
}

func (o object) text(name string) (text string) {
	_ = json.Unmarshal(o[name], &text) // the service refuses another type
	return text
}

func (o object) String() string {
	data, _ := json.Marshal(o, json.Deterministic(true)) // its values are JSON
	return string(data)
}

// parse reads arguments as small models write them too: empty, fenced, encoded twice, or with null for what they leave out.
func parse(text string) (arguments object, ok bool) {
	_ = json.Unmarshal([]byte(text), &text) // most are no string
	text = strings.TrimPrefix(strings.Trim(strings.TrimSpace(text), "`"), "json")
	if text = strings.TrimSpace(text); text == "" || text == "null" {
		return object{}, true
	}
	if json.Unmarshal([]byte(text), &arguments) != nil || arguments == nil {
		return object{}, false
	}
	for name, value := range arguments {
		if value.Kind() == 'n' {
			delete(arguments, name)
		}
	}
	return arguments, true
}

// tidy makes a reply fit to be sent back, and fails the calls that cannot be made.
func (c *conversation) tidy(reply *model.Reply) model.Turn {
	turn := reply.Turn
	if reply.Stop != model.Finished {
		// Half of a call can be valid JSON, and still not what was meant.
		turn.Calls, turn.Thinking = turn.Calls[:max(0, len(turn.Calls)-1)], ""
		turn.Note = "Your reply was cut off at the output limit, and its last call was not made. Be shorter."
	}
	if turn.Text = strings.TrimSpace(turn.Text); turn.Text == "" && len(turn.Calls) == 0 {
		turn.Text, turn.Thinking = noReply, ""
	}
	taken := map[string]bool{"": true}
	for _, earlier := range c.Turns {
		for _, call := range earlier.Calls {
			taken[call.ID] = true
		}
	}
	for i := range turn.Calls {
		call := &turn.Calls[i]
		if taken[call.ID] {
			call.ID = rand.Text()[:9] // nine letters and digits are a form that every server takes
		}
		taken[call.ID] = true
		arguments, ok := parse(call.Arguments)
		switch call.Arguments = arguments.String(); {
		case !c.offers(call.Name):
			fail(call, "mode_unavailable", "there is no such tool")
		case !ok:
			fail(call, "bad_message", "the arguments must be one JSON object")
		case i >= maxCallsPerTurn:
			fail(call, "bad_message", fmt.Sprintf("a turn may have %d calls at most", maxCallsPerTurn))
		}
	}
	return turn
}

// fail answers a call as the service would.
func fail(call *model.Call, code, message string) {
	call.Failed, call.Result = true, object{}.with("error", code).with("message", message).String()
}
