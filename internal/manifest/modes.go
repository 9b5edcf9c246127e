package manifest

import (
	"fmt"
	"strings"
)

const (
	maxModes      = 16
	maxModesBytes = 4000
)

// Modes is a policy's checked declaration of the directives that it follows.
type Modes struct {
	// JSON is {"modes":…,"defaultDirective":…}, compact and in declared order, which ParseModes reads back.
	JSON []byte
	// Schema accepts every directive that Directive returns, and Default is one of those.
	Schema  *Node
	Default []byte

	names *Node // an enum, in the order of Schema's variants
}

// ParseModes checks a declaration. Its error is always Problems.
func ParseModes(data []byte) (*Modes, error) {
	const roomForIndentation = 16
	if len(data) > roomForIndentation*maxModesBytes {
		return nil, modesTooLarge()
	}
	r := &reader{rules: map[ruleKey]compiledRule{}}
	var m *Modes
	if root := r.decode(data); r.record(root, "modes", "defaultDirective") {
		m = r.modes(root)
	}
	for i := range r.problems {
		if r.problems[i].Path == wholeFile {
			r.problems[i].Path = "modes"
		}
	}
	switch {
	case len(r.problems) > 0:
		return nil, r.problems
	case len(m.JSON) > maxModesBytes:
		return nil, modesTooLarge()
	}
	return m, nil
}

func modesTooLarge() Problems {
	return Problems{{"modes", fmt.Sprintf("the declaration is over %d bytes as JSON", maxModesBytes), "shorten its docs, or declare fewer params"}}
}

func (r *reader) modes(root *value) *Modes {
	m := &Modes{JSON: r.compact(root), Schema: &Node{Type: Union, Tag: "mode"}, names: &Node{Type: Enum}}
	v := root.get("modes")
	r.some(v, '{', "mode")
	entries := r.entries(v)
	if len(entries) > maxModes {
		r.problem(v, fmt.Sprintf("there are %d modes", len(entries)), fmt.Sprintf("keep at most %d", maxModes))
	}
	for _, mode := range entries {
		r.record(mode, "doc?", "params?")
		params := &Node{Type: Obj, Fields: r.fields(mode.get("params"), 2)}
		params.index = indexFields(params.Fields)
		variant := Variant{Name: r.key(mode, literalNaming), Doc: r.text(mode.get("doc"), noLimit), Fields: []Field{{Name: "params", Node: params}}}
		variant.index = indexFields(variant.Fields)
		m.Schema.Variants, m.names.Values = append(m.Schema.Variants, variant), append(m.names.Values, variant.Name)
	}
	m.Schema.index, m.names.index = newIndex(m.Schema.Variants, variantName), newIndex(m.names.Values, itself)
	m.Default = r.defaultDirective(root.get("defaultDirective"), m)
	return m
}

func (r *reader) defaultDirective(v *value, m *Modes) []byte {
	// Only sound schemas can judge a value.
	if !r.record(v, "mode", "params?") || !r.expect(v.get("mode"), '"', "a mode's name") || r.count > 0 {
		return nil
	}
	var params []byte
	if given := v.get("params"); given != nil {
		params = given.raw
	}
	directive, violation := m.Directive(v.get("mode").text, params)
	if violation != nil {
		r.problems = append(r.problems, Problem{v.path() + "." + violation.Path, "it does not fit the declared modes (" + violation.Code + ")", "write " + violation.Expected})
	}
	return directive
}

// Directive checks a mode and its params, for which nil is {}, and gives {"mode":…,"params":{…}}.
func (m *Modes) Directive(mode string, params []byte) (directive []byte, v *Violation) {
	i := find(&m.names.index, m.names.Values, itself, []byte(mode))
	if i < 0 {
		return nil, &Violation{Code: codeEnum, Path: "mode", Expected: clip(m.names.Describe(), maxExpected)}
	}
	if len(params) == 0 {
		params = []byte("{}")
	}
	// A declared name needs no escapes.
	if directive, v = m.Schema.Variants[i].Fields[0].Node.Clean([]byte(`{"mode":"`+mode+`","params":`), params); v != nil {
		v.Path = strings.TrimSuffix("params."+v.Path, ".")
		return nil, v
	}
	return append(directive, '}'), nil
}
