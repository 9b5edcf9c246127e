package diff

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

// node puts a schema's own bounds in words, and all else in children.
func node(name string, n *manifest.Node, hashed bool) part {
	p := part{name: name, text: string(n.Type), hashed: hashed, children: doc(n.Doc)}
	bounds := fmt.Sprintf(" from %s to %s", jsontext.Float(n.Min), jsontext.Float(n.Max))
	switch n.Type {
	case manifest.Enum:
		p.children = append(p.children, values(n.Values, hashed)...)
	case manifest.ID:
		p.text += " with the prefix " + n.Prefix
	case manifest.Str:
		if p.text += fmt.Sprintf(" of up to %d characters", n.MaxLength); n.Pattern != "" {
			p.text += " that match " + n.Pattern
		}
	case manifest.Int, manifest.Num:
		p.text += bounds
	case manifest.Ints:
		p.text += fmt.Sprintf(", up to %d, each%s", n.MaxItems, bounds)
	case manifest.List:
		p.text += fmt.Sprintf(" of up to %d", n.MaxItems)
		p.children = append(p.children, node("[]", n.Item, hashed))
	case manifest.Obj:
		if p.children = append(p.children, fields(n.Fields, hashed)...); n.Replace {
			p.children = append(p.children, part{name: " (merge)", text: "replace"})
		}
	case manifest.Union:
		p.text += " with the tag " + n.Tag
		for _, v := range n.Variants {
			p.children = append(p.children, part{name: "(" + v.Name + ")", hashed: hashed, children: append(doc(v.Doc), fields(v.Fields, hashed)...)})
		}
	}
	return p
}

func fields(all []manifest.Field, hashed bool) (parts []part) {
	for _, f := range all {
		p := node("."+f.Name, f.Node, hashed)
		if f.Optional {
			p.text = "optional " + p.text
		}
		parts = append(parts, p)
	}
	return parts
}

func values(all []string, hashed bool) (parts []part) {
	for _, value := range all {
		parts = append(parts, part{name: " = " + value, hashed: hashed})
	}
	return parts
}

func doc(text string) []part {
	if text == "" {
		return nil
	}
	return []part{{name: " (doc)", text: text}}
}
