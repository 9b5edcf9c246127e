package audit

import (
	"bytes"
	"cmp"
	_ "embed"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const maxResultChars = 24_000

//go:embed results.json
var resultsJSON []byte

// envelopes are the schemas of the tools' results, of an error, and of any other tool's refusal.
var envelopes = sync.OnceValue(func() map[string]*jsonschema.Schema {
	compiler, err := compile(resultsJSON)
	if err != nil {
		panic(err)
	}
	all := map[string]*jsonschema.Schema{}
	for _, name := range []string{
		"error", "other", "game_briefing", "game_skill", "game_observe", "game_act", "game_sequence", "game_wait", "game_ready",
		"game_say", "game_usage", "policy_status", "practice_run",
	} {
		all[name] = compiler.MustCompile("urn:schema#/$defs/" + name)
	}
	return all
})

// inspect checks every result, whichever check asked for it.
func (a *audit) inspect(tool string, args object, result *mcp.CallToolResult) *reply {
	structured, envelope, r := encode(result.StructuredContent), cmp.Or(envelopes()[tool], envelopes()["other"]), &reply{}
	if result.IsError {
		members, _ := result.StructuredContent.(object)
		code, _ := members["error"].(string)
		envelope, r.code = envelopes()["error"], cmp.Or(code, "an error with no code")
	} else {
		_ = json.Unmarshal(structured, r) // what does not decode does not fit its envelope
	}
	fault := cmp.Or(framing(result, structured), violation(envelope, structured))
	for _, k := range r.Acks {
		if k.GameCode != "" && !a.manifest.Errors.Has(k.GameCode) {
			fault = cmp.Or(fault, "a gameCode is not one of the manifest's errors")
		}
	}
	a.check(results).expect(fault == "", "%s: %s", tool, fault)

	if r.Pages == 0 { // a larger one is checked once it is whole
		a.conformObservation(args, r.Observation)
	}
	if r.Signals != nil {
		a.conform(observations, "picked observation", encode(object{"signals": r.Signals}))
	}
	a.conform(events, "event", r.Events...)
	a.conform(report, "report", r.Report, r.Episode.Report)
	a.conform(mandate, "directive", r.Mandate.Directive)
	a.conform(mandate, "limits", r.Mandate.Limits)
	a.conform(mandate, "lobby", r.Lobby)
	for _, message := range r.Messages {
		a.conform(mandate, "ping", message.Ping)
	}
	return r
}

// framing finds what is wrong around a result's JSON. Clients show a model the text or the structure, so both must say the same.
func framing(result *mcp.CallToolResult, structured []byte) string {
	if result.Meta[hashKey] == nil {
		return "it names no surfaceHash"
	}
	if len(result.Content) != 1 {
		return "it does not have one text"
	}
	text, ok := result.Content[0].(*mcp.TextContent)
	var same any
	switch {
	case !ok || json.Unmarshal([]byte(text.Text), &same) != nil || !bytes.Equal(encode(same), structured):
		return "its text is not its structured content"
	case utf8.RuneCountInString(text.Text) > maxResultChars:
		return "it has more than 24,000 characters"
	}
	return ""
}

func (a *audit) conformObservation(args object, value jsontext.Value) {
	if args["fields"] != nil {
		a.conform(observations, "picked observation", value)
	} else {
		a.conform(observations, "observation", value)
	}
}

// conform checks values against one of the game's schemas. A nil value was not sent.
func (a *audit) conform(id, name string, values ...jsontext.Value) {
	for _, value := range values {
		if value == nil {
			continue
		}
		fault := "the manifest declares none"
		if s := a.schemas[name]; s != nil {
			fault = violation(s.Schema, value)
		}
		a.check(id).expect(fault == "", "%s: %s", name, fault)
	}
}
