package surface

import (
	"fmt"

	"github.com/seatline/seatline/internal/manifest"
)

// bounds says what a node demands beyond the type that it has in Go or TypeScript.
func bounds(n *manifest.Node) string {
	span := number(n.Min) + ".." + number(n.Max)
	switch n.Type {
	case manifest.ID:
		return fmt.Sprintf("id like %s_7", n.Prefix)
	case manifest.Str:
		text := fmt.Sprintf("text of at most %d characters", n.MaxLength)
		if n.Pattern != "" {
			text += " matching " + n.Pattern
		}
		return text
	case manifest.Int:
		return "integer " + span
	case manifest.Num:
		return "number " + span
	case manifest.Ints:
		return fmt.Sprintf("list (max %d) of integer %s", n.MaxItems, span)
	case manifest.List:
		return join(" of ", fmt.Sprintf("list (max %d)", n.MaxItems), bounds(n.Item))
	default:
		return ""
	}
}

// docOf is a node's doc and those of its items, since an item has no line of its own.
func docOf(n *manifest.Node) string {
	if n.Type == manifest.List {
		return join(" ", oneLine(n.Doc), docOf(n.Item))
	}
	return oneLine(n.Doc)
}

// remark is the comment on a field in generated code.
func remark(n *manifest.Node) string {
	limits := oneLine(bounds(n))
	if doc := docOf(n); doc != "" && limits != "" {
		return doc + " (" + limits + ")"
	}
	return docOf(n) + limits
}
