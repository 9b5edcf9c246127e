package form

import (
	"net/url"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

const (
	// maxParts bounds the controls and options of one node. A larger one is edited as JSON text.
	maxParts = 5000
	// maxRead leaves room to read all of a form that its last new row made too large.
	maxRead = 4 * maxParts
)

const jsonSuffix = ":json"

// Node is a form for one schema node.
type Node struct {
	*Control
	// JSON fits the node, unless the control has [Problems] or the values were an [Edit].
	JSON string
}

// Show starts a form from a value as JSON text, which may be empty. What does not fit the node is left blank.
func Show(n *manifest.Node, name, label, value string) Node {
	form := Read(n, name, label, Values(n, name, value))
	forgive(form.Control)
	return form
}

// Read takes what a browser posted from such a form.
func Read(n *manifest.Node, name, label string, posted url.Values) Node {
	if posted.Has(name + jsonSuffix) {
		return readJSON(n, name, label, posted.Get(name+jsonSuffix))
	}
	r := reader{posted: posted}
	c, value := r.node(n, name, label)
	if r.parts > maxParts {
		form := readJSON(n, name, label, value)
		form.Problem = "This has grown too large for a form. Check it here, as JSON."
		return form
	}
	if Edit(posted) {
		forgive(c)
	}
	return Node{c, value}
}

func readJSON(n *manifest.Node, name, label, text string) Node {
	c := &Control{Kind: Area, Name: name + jsonSuffix, Label: label, Doc: n.Doc, Value: text, Hint: "As JSON."}
	clean, violation := n.Clean(nil, []byte(text))
	if violation != nil {
		c.Problem, clean = "This does not fit: "+violation.Error(), nil
	}
	return Node{c, string(clean)}
}

// reader makes a node's controls and its JSON in one pass. An empty JSON text is no value.
type reader struct {
	posted url.Values
	parts  int
}

func (r *reader) node(n *manifest.Node, name, label string) (c *Control, value string) {
	c = &Control{Name: name, Label: label, Doc: n.Doc}
	if r.parts += 1 + len(n.Values) + len(n.Variants); r.parts > maxRead {
		return c, ""
	}
	switch n.Type {
	case manifest.Obj:
		var members []string
		c.Kind = Group
		c.Children, members = r.fields(n.Fields, name)
		value = "{" + strings.Join(members, ",") + "}"
	case manifest.Union:
		value = r.union(c, n)
	case manifest.List:
		value = r.rows(c, n)
	case manifest.Enum:
		value = r.choice(c, named(n.Values), false)
	case manifest.Bool:
		value = "false"
		if r.tick(c, nil) {
			value = "true"
		}
	default:
		value = r.typed(c, n)
	}
	return c, value
}

func (r *reader) fields(fields []manifest.Field, parent string) (controls []*Control, members []string) {
	for _, f := range fields {
		read := r.node
		if f.Optional {
			read = r.optional
		}
		c, value := read(f.Node, parent+"."+f.Name, Words(f.Name))
		if controls = append(controls, c); value != "" {
			members = append(members, quote(f.Name)+":"+value)
		}
	}
	return controls, members
}

const setSuffix = ":set"

// optional keeps "not set" apart from false, from zero and from an empty list.
func (r *reader) optional(n *manifest.Node, name, label string) (*Control, string) {
	c, value := r.node(n, name, label)
	switch n.Type {
	case manifest.Enum:
		c.Problem = ""
		return c, r.choice(c, named(n.Values), true)
	case manifest.Bool:
		c.Quiet, c.Doc = false, n.Doc
		return c, strings.Trim(r.choice(c, []Option{{Value: "true", Label: "Yes"}, {Value: "false", Label: "No"}}, true), `"`)
	case manifest.Obj, manifest.Union, manifest.List, manifest.Ints:
		toggle := &Control{Name: name + setSuffix, Label: label, Doc: n.Doc}
		c.Quiet, c.Doc = true, ""
		if !r.tick(toggle, []*Control{c}) {
			forgive(c)
			value = ""
		}
		return toggle, value
	}
	if c.Value == "" {
		c.Problem, value = "", ""
	}
	c.Hint = "Optional. " + c.Hint
	return c, value
}

func (r *reader) union(c *Control, n *manifest.Node) (value string) {
	c.Kind = Radios
	for _, v := range n.Variants {
		controls, members := r.fields(v.Fields, variantName(c.Name, v.Name))
		c.Options = append(c.Options, Option{Value: v.Name, Label: Words(v.Name), Detail: v.Doc, Reveals: controls})
		if v.Name == r.posted.Get(c.Name) {
			value = "{" + strings.Join(append([]string{quote(n.Tag) + ":" + quote(v.Name)}, members...), ",") + "}"
		} else {
			forgive(controls...)
		}
	}
	c.chooseOne(r.posted.Get(c.Name))
	return value
}

// A variant's name may have dots, but no field's has a bracket.
func variantName(union, variant string) string { return union + "(" + variant + ")" }
