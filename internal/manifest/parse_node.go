package manifest

import (
	"fmt"
	"math"
	"regexp"
)

var (
	literalNaming = naming{"name", regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.<>]{0,47}$`),
		"use up to 48 letters, digits and _ . < >, starting with a letter"}
	fieldNaming = naming{"field name", regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,47}$`),
		"use up to 48 letters, digits and underscores, not starting with a digit"}
	prefixNaming = naming{"id prefix", regexp.MustCompile(`^[a-z]{1,8}$`), "use 1 to 8 lower-case letters"}

	nodeTypes = []string{"enum", "id", "str", "int", "num", "bool", "list", "ints", "obj", "opt", "union"}
)

// node reads a schema node at this depth. It returns nil if it cannot tell the node's type.
func (r *reader) node(v *value, depth int) *Node {
	if !r.expect(v, '{', `a schema node such as {"t":"bool"}`) {
		return nil
	}
	if depth > MaxDepth {
		r.problem(v, fmt.Sprintf("schema nodes are nested more than %d deep", MaxDepth), "flatten the data")
		return nil
	}
	t := v.get("t")
	if t == nil {
		r.problem(v.at("t"), "the schema node has no type", `add "t", with one of `+listing(nodeTypes, ", ", itself))
	}
	if !r.expect(t, '"', "a string") {
		return nil
	}
	n := &Node{Type: Type(t.text), Doc: r.text(v.get("doc"), noLimit)}
	members := func(names ...string) { r.record(v, append(names, "t", "doc?")...) }
	switch n.Type {
	case Enum:
		members("values")
		r.some(v.get("values"), '[', "value")
		n.Values = r.distinct(v.get("values"), func(item *value) { r.name(item, literalNaming) })
		n.index = newIndex(n.Values, itself)
	case ID:
		members("prefix")
		n.Prefix = r.name(v.get("prefix"), prefixNaming)
	case Str:
		members("maxLength", "pattern?")
		n.MaxLength = r.integer(v.get("maxLength"), 0, 100_000)
		n.Pattern, n.rule = r.pattern(v.get("pattern"), n.MaxLength)
	case Int, Num:
		members("min", "max")
		r.bounds(v, n)
	case Bool:
		members()
	case List:
		members("item", "max")
		n.Item = r.node(v.get("item"), depth+1)
		n.MaxItems = r.integer(v.get("max"), 0, maxSafe)
	case Ints:
		members("maxItems", "min", "max")
		n.MaxItems = r.integer(v.get("maxItems"), 0, maxSafe)
		r.bounds(v, n)
	case Obj:
		members("fields", "merge?")
		n.Fields = r.fields(v.get("fields"), depth)
		n.index = indexFields(n.Fields)
		n.Replace = r.merge(v.get("merge"))
	case Union:
		members("tag", "variants")
		n.Tag = r.name(v.get("tag"), fieldNaming)
		n.Variants = r.variants(v.get("variants"), n.Tag, depth)
		n.index = newIndex(n.Variants, variantName)
	case "opt":
		r.problem(v, `"opt" is allowed only directly as a field`, "use its item here")
		return nil
	default:
		r.problem(t, quote(t.text)+" is not a type of schema node", r.suggest(t.text, nodeTypes, ""))
		return nil
	}
	return n
}

func (r *reader) bounds(v *value, n *Node) {
	limit := float64(maxSafe)
	if n.Type == Num {
		limit = math.MaxFloat64
	}
	var hasMin, hasMax bool
	n.Min, hasMin = r.bounded(v.get("min"), -limit, limit, n.Type != Num)
	n.Max, hasMax = r.bounded(v.get("max"), -limit, limit, n.Type != Num)
	if hasMin && hasMax && n.Min > n.Max {
		r.problem(v, fmt.Sprintf("min (%s) is above max (%s)", v.get("min"), v.get("max")), "swap them, or correct one")
	}
}

func (r *reader) merge(v *value) bool {
	if v != nil && v.text != "replace" {
		r.problem(v, fmt.Sprintf(`it is %s, not "replace"`, v), `write "replace", or leave "merge" out`)
	}
	return v != nil
}

// fields reads the field map of a node at this depth.
func (r *reader) fields(v *value, depth int) []Field {
	var fields []Field
	for _, member := range r.entries(v) {
		field := Field{Name: r.key(member, fieldNaming)}
		if t := member.get("t"); t != nil && t.text == "opt" {
			r.record(member, "t", "item", "doc?")
			if doc := member.get("doc"); doc != nil {
				r.problem(doc, `an "opt" carries no doc`, `move it into "item"`)
			}
			field.Optional, member = true, member.get("item")
		}
		field.Node = r.node(member, depth+1)
		fields = append(fields, field)
	}
	return fields
}

// variants reads each variant as {"fields":…}, as an obj node, or as a bare field map.
// They cannot be confused, because a node's "t" is a string and a field called t is an object.
func (r *reader) variants(v *value, tag string, depth int) []Variant {
	r.some(v, '{', "variant")
	var variants []Variant
	for _, member := range r.entries(v) {
		variant := Variant{Name: r.key(member, literalNaming)}
		fields, t := member.get("fields"), member.get("t")
		switch {
		case t.is('"') && t.text != string(Obj):
			r.problem(member, "a variant is a set of fields, not a node of type "+quote(t.text), `write {"fields":{"value":…}}`)
			fields = nil
		case t.is('"'), member.get("doc").is('"'), fields != nil && !fields.get("t").is('"'):
			r.record(member, "fields", "doc?", "t?")
			r.expect(t, '"', `"obj"`)
			variant.Doc = r.text(member.get("doc"), noLimit)
		default:
			fields = member
		}
		r.reserve(fields, "the union's tag", tag)
		variant.Fields = r.fields(fields, depth)
		variant.index = indexFields(variant.Fields)
		variants = append(variants, variant)
	}
	return variants
}

// reserve refuses the fields of a field map that have one of these names.
func (r *reader) reserve(fields *value, owner string, names ...string) {
	for _, name := range names {
		if field := fields.get(name); field != nil {
			r.problem(field, quote(name)+" is reserved here for "+owner, "rename the field")
		}
	}
}
