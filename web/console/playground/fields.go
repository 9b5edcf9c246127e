package playground

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
	"github.com/seatline/seatline/web/console"
)

// field is one argument of a tool, as its input schema has it.
type field struct {
	Type        string   `json:"type"`
	Description string   `json:"description"`
	Enum        []string `json:"enum"`

	name, value string
	required    bool
}

func (f field) id() string { return "arg-" + f.name }

func (f field) isJSON() bool { return f.Type == "array" || f.Type == "object" }

func (f field) choices() []string {
	if f.Type == "boolean" {
		return []string{"true", "false"}
	}
	return f.Enum
}

// fieldsOf keeps the schema's order, which a map would lose.
func fieldsOf(tool surface.Tool) (fields []field, err error) {
	var schema struct {
		Properties jsontext.Value `json:"properties"`
		Required   []string       `json:"required"`
	}
	if err := json.Unmarshal(tool.InputSchema, &schema); err != nil || schema.Properties == nil {
		return nil, err
	}
	in := jsontext.NewDecoder(strings.NewReader(string(schema.Properties)))
	for _, err = in.ReadToken(); err == nil && in.PeekKind() == '"'; {
		var f field
		if err = json.UnmarshalDecode(in, &f.name); err == nil {
			err = json.UnmarshalDecode(in, &f)
		}
		f.required = slices.Contains(schema.Required, f.name)
		fields = append(fields, f)
	}
	return fields, err
}

// intents are those that the table's seat may send, or with no seat all.
func (t table) intents() []manifest.Intent {
	role := t.seat().GetSeat().GetRole()
	return slices.DeleteFunc(slices.Clone(t.game.Manifest.Intents), func(in manifest.Intent) bool { return role != "" && !slices.Contains(in.Roles, role) })
}

// suggest fills in enough for the first call to work.
func (t table) suggest(kind string) {
	m := t.game.Manifest
	values := map[string]string{"seconds": "5", "opponent": m.Opponents.Values[0], "ticks": "100", "role": m.Roles.Values[0]}
	if seat := t.seat(); seat != nil {
		values["role"] = seat.GetSeat().GetRole()
	}
	intents := t.intents()
	if len(intents) > 0 {
		in := intents[max(0, slices.IndexFunc(intents, func(in manifest.Intent) bool { return in.Kind == kind }))]
		tag := manifest.Field{Name: "kind", Node: &manifest.Node{Type: manifest.Enum, Values: []string{in.Kind}}}
		values["intents"] = "[" + string((&manifest.Node{Type: manifest.Obj, Fields: append([]manifest.Field{tag}, in.Params...)}).Smallest()) + "]"
	}
	for i := range t.fields {
		t.fields[i].value = values[t.fields[i].name]
	}
}

// arguments reads the form. A value of the wrong type is sent as it is, so that the answer is the one that an agent would get.
func (t table) arguments(v *console.Visit) (map[string]any, error) {
	args := map[string]any{}
	var problems []error
	for i, f := range t.fields {
		// Browsers send each line's end as CRLF.
		text := strings.ReplaceAll(v.R.PostForm.Get(f.id()), "\r\n", "\n")
		t.fields[i].value = text
		switch value := jsontext.Value(text); {
		case strings.TrimSpace(text) == "":
		case f.Type != "string" && value.IsValid():
			args[f.name] = value
		case f.isJSON():
			problems = append(problems, fault.New(fault.Invalid, "%s is not JSON: %v", f.name, value.Compact()))
		default:
			args[f.name] = strings.ToValidUTF8(text, "\ufffd")
		}
	}
	return args, fault.Join(problems...)
}
