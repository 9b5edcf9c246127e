package diff

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

// part is one place in a manifest.
type part struct {
	// name is its step in a path, with what goes before it.
	name, text string
	// hashed says that the policyHash covers its text, and whether it exists.
	hashed   bool
	children []part
}

func (p part) label() string { return strings.TrimLeft(p.name, ". ") }

// String is the part with all that is under it, indented.
func (p part) String() string {
	var out strings.Builder
	out.WriteString(p.text)
	p.list(&out, "\n")
	return strings.TrimPrefix(out.String(), "\n")
}

func (p part) list(out *strings.Builder, margin string) {
	for _, child := range p.children {
		out.WriteString(margin + child.label())
		if child.text != "" {
			out.WriteString(": " + strings.ReplaceAll(child.text, "\n", margin+"  "))
		}
		child.list(out, margin+"  ")
	}
}

// outline has a manifest's members. Those with schemas come from the parsed form, which is what is hashed, and has
// what signals add to the observation and the intents. The others are read as JSON, so that none is ever missed.
func outline(m *manifest.Manifest) []part {
	known := map[string]part{"intents": intents(m.Intents), "skills": skills(m.Skills)}
	for name, n := range map[string]*manifest.Node{
		"teams": m.Teams, "roles": m.Roles, "errors": m.Errors, "opponents": m.Opponents, "observation": m.Observation, "view": m.View,
		"report": m.Report, "event": m.Event, "directive": m.Directive, "limits": m.Limits, "matchOptions": m.MatchOptions,
		"matchData": m.MatchData, "lobby": m.Lobby, "observer": m.Observer,
	} {
		if n != nil {
			known[name] = node("", n, name == "observation" || name == "matchData")
		}
	}
	if m.ObservationScope != nil {
		known["observationScope"] = scope(m.ObservationScope)
	}
	members := plain(jsontext.NewDecoder(bytes.NewReader(m.JSON))).children
	for i, member := range members {
		name := member.label()
		if parsed, ok := known[name]; ok {
			members[i] = parsed
		}
		members[i].name = name
	}
	return members
}

// plain reads any value of a stored manifest, which is valid JSON.
func plain(in *jsontext.Decoder) (p part) {
	switch in.PeekKind() {
	case '{':
		for _, _ = in.ReadToken(); in.PeekKind() == '"'; {
			key, _ := in.ReadToken()
			name := "." + key.String()
			child := plain(in)
			child.name = name
			p.children = append(p.children, child)
		}
		_, _ = in.ReadToken()
	case '"':
		text, _ := in.ReadToken()
		p.text = text.String()
	default:
		value, _ := in.ReadValue()
		p.text = string(value)
	}
	return p
}

func intents(all []manifest.Intent) (p part) {
	for _, in := range all {
		p.children = append(p.children, part{name: "." + in.Kind, hashed: true, children: append(doc(in.Doc),
			part{name: ".roles", children: values(in.Roles, true)}, part{name: ".params", children: fields(in.Params, true)})})
	}
	return p
}

func skills(all []manifest.Skill) (p part) {
	for _, skill := range all {
		files := doc(skill.Description)
		for _, f := range skill.Files {
			files = append(files, part{name: "/" + f.Path, text: f.Text})
		}
		p.children = append(p.children, part{name: "." + skill.Name, children: files})
	}
	return p
}

func scope(s *manifest.ObservationScope) part {
	defaults := part{name: ".defaults"}
	for _, role := range slices.Sorted(maps.Keys(s.Defaults)) {
		// A role with no default sections is the same as one that is left out.
		if sections := s.Defaults[role]; len(sections) > 0 {
			defaults.children = append(defaults.children, part{name: "." + role, hashed: true, children: values(sections, true)})
		}
	}
	return part{hashed: true, children: []part{node(".sections", s.Sections, true), defaults}}
}
