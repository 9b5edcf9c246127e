package manifest

import (
	"slices"
	"strconv"
	"strings"
)

// kindField is the tag of an intent on the wire.
const kindField = "kind"

func (r *reader) intents(v *value, m *Manifest) []Intent {
	r.some(v, '{', "intent")
	names := typeNames{}
	if m.Signals != nil {
		names.take(SignalIntent, "Intent")
		names.take(UpdateIntent, "Intent")
	}
	var intents []Intent
	for _, member := range r.entries(v) {
		intent := r.intent(member, m.Roles)
		if params, reserved := signalIntents[intent.Kind]; reserved {
			spelledOut := !slices.ContainsFunc(params, func(name string) bool { return member.get("params").get(name) == nil })
			if m.Signals == nil || !spelledOut {
				r.problem(member, quote(intent.Kind)+" is reserved for team signals", "rename the intent")
			}
			continue
		}
		r.some(member.get("roles"), '[', "role")
		intent.typeName = names.take(intent.Kind, "Intent")
		intents = append(intents, intent)
	}
	return intents
}

func (r *reader) intent(v *value, roles *Node) Intent {
	intent := Intent{Kind: r.key(v, literalNaming)}
	if r.record(v, "roles", "params", "doc") {
		intent.Roles = r.subset(v.get("roles"), roles, "role")
		intent.Params = r.params(v.get("params"))
		intent.Doc = r.text(v.get("doc"), 4000)
	}
	return intent
}

func (r *reader) params(v *value) []Field {
	if v.get("t").is('"') {
		r.problem(v, "params is a map of fields, not a schema node", `write the fields directly: {"x":{"t":"int","min":0,"max":9}}`)
		return nil
	}
	r.reserve(v, "the kind itself", kindField)
	return r.fields(v, 1)
}

// wireUnion is the schema of an intent as it travels.
func wireUnion(intents []Intent) *Node {
	n := &Node{Type: Union, Tag: kindField}
	for _, intent := range intents {
		n.Variants = append(n.Variants, Variant{Name: intent.Kind, Fields: intent.Params, index: indexFields(intent.Params)})
	}
	n.index = newIndex(n.Variants, variantName)
	return n
}

// typeNames counts the uses of each type name, since move_to and move.to both give MoveToIntent.
type typeNames map[string]int

// take numbers a repeat after the suffix, where no kind's own name can put a digit.
func (names typeNames) take(kind, suffix string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(kind, func(r rune) bool { return strings.ContainsRune("_.<>", r) }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	name := b.String() + suffix
	if names[name]++; names[name] > 1 {
		return name + strconv.Itoa(names[name])
	}
	return name
}
