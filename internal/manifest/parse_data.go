package manifest

import (
	"fmt"
	"slices"
)

// root reads a member that must be a node of one type. It returns nil if it is not, or is an empty enum.
func (r *reader) root(v *value, want Type) *Node {
	if want == Enum && v.is('[') {
		r.problem(v, "it is an array, not an enum node", `wrap it: {"t":"enum","values":[…]}`)
		return nil
	}
	n := r.node(v, 1)
	if n != nil && n.Type != want {
		r.problem(v.get("t"), fmt.Sprintf("this member must be an %s node, not %s", want, n.Type), fmt.Sprintf(`write "t":%q`, want))
		return nil
	}
	if n != nil && want == Enum && len(n.Values) == 0 {
		return nil
	}
	return n
}

func (r *reader) observation(v *value, hasSignals bool) *Node {
	n := r.root(v, Obj)
	if n == nil {
		return nil
	}
	r.reserve(v.get("fields"), "telling a match from the lobby", "phase")
	if board := n.Field(BoardField); hasSignals && board != nil {
		if board.Node.Field("inbox") == nil || board.Node.Field("sent") == nil {
			r.reserve(v.get("fields"), "the board of team signals, {inbox, sent}", BoardField)
		}
		n.Fields = slices.DeleteFunc(n.Fields, func(f Field) bool { return f.Name == BoardField })
		n.index = indexFields(n.Fields)
	}
	return n
}

func (r *reader) event(v *value) *Node {
	n := r.root(v, Obj)
	if n == nil || !v.get("fields").is('{') {
		return n
	}
	require := func(name string, want Type, example string) {
		if f := n.Field(name); f == nil || f.Optional || f.Node != nil && f.Node.Type != want {
			r.problem(v.get("fields").at(name), fmt.Sprintf("an event needs a required %s field %q", want, name), "declare it as "+example)
		}
	}
	require("tick", Int, `{"t":"int","min":0,"max":1000000}`)
	require("kind", Enum, `{"t":"enum","values":[…]}`)
	return n
}

func (r *reader) directive(v *value) *Node {
	before := r.count
	n := r.node(v, 1)
	if n != nil && r.count == before && n.Smallest() == nil {
		r.problem(v, "it has no default: a required str's pattern matches nothing within maxLength, or the smallest value is over 1 MiB",
			"correct that pattern or maxLength, or make the field optional")
	}
	return n
}

// settings reads an object whose fields must all be optional.
func (r *reader) settings(v *value) *Node {
	n := r.root(v, Obj)
	if n == nil {
		return nil
	}
	for _, f := range n.Fields {
		if !f.Optional {
			r.problem(v.get("fields").at(f.Name), "every field of "+v.name+" must be optional", `wrap it: {"t":"opt","item":…}`)
		}
	}
	return n
}

func (r *reader) observationScope(v *value, roles *Node) *ObservationScope {
	if !r.record(v, "sections", "defaults") {
		return nil
	}
	scope := &ObservationScope{Sections: r.root(v.get("sections"), Enum), Defaults: map[string][]string{}}
	if scope.Sections.Has(allSections) {
		r.problem(v.get("sections").get("values"), `"all" is reserved for asking for every section`, "rename the section")
	}
	for _, member := range r.entries(v.get("defaults")) {
		r.declared(member, member.name, roles, "role")
		scope.Defaults[member.name] = r.subset(member, scope.Sections, "section")
	}
	return scope
}
