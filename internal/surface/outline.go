package surface

import (
	"fmt"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

// outline writes a schema as nested bullets, which are much shorter than JSON Schema.
func outline(n *manifest.Node) string {
	var b outliner
	if n.Type != manifest.Obj {
		b.field("", manifest.Field{Name: "the value", Node: n})
		return b.String()
	}
	return paragraphs(n.Doc, outlineFields(n.Fields, "It has no fields."))
}

func outlineFields(fields []manifest.Field, ifNone string) string {
	if len(fields) == 0 {
		return ifNone
	}
	var b outliner
	b.fields("", fields)
	return b.String()
}

type outliner struct{ strings.Builder }

func (b *outliner) fields(indent string, fields []manifest.Field) {
	for _, f := range fields {
		b.field(indent, f)
	}
}

func (b *outliner) field(indent string, f manifest.Field) {
	b.WriteString(indent + "- " + fieldLabel(f) + ": " + join(". ", typeInWords(f.Node), docOf(f.Node)) + "\n")
	n := f.Node
	for n.Type == manifest.List {
		n = n.Item
	}
	b.fields(indent+"  ", n.Fields)
	for _, v := range n.Variants {
		b.WriteString(indent + "  - " + join(". ", fmt.Sprintf("with %s %q", n.Tag, v.Name), oneLine(v.Doc)) + "\n")
		b.fields(indent+"    ", v.Fields)
	}
}

func typeInWords(n *manifest.Node) string {
	switch n.Type {
	case manifest.Enum:
		return `"` + strings.Join(n.Values, `" | "`) + `"`
	case manifest.Bool:
		return "boolean"
	case manifest.List:
		return fmt.Sprintf("list (max %d) of %s", n.MaxItems, typeInWords(n.Item))
	case manifest.Obj:
		if len(n.Fields) == 0 {
			return "empty object"
		}
		return "object"
	case manifest.Union:
		return "object, by its " + n.Tag
	default:
		return bounds(n)
	}
}
