package console

import (
	"bytes"

	"github.com/a-h/templ"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// A tree shows this many values and levels. The rest are counted.
	maxTreeValues, maxTreeDepth = 5000, 32
	// Below the top, branches of up to this many values start open.
	maxOpenValues = 12
)

// branch is one JSON value. A leaf has text, and any other children, of which some may be left out.
type branch struct {
	key, text       string
	kind            jsontext.Kind
	children        []*branch
	values, leftOut int
}

// Tree shows JSON as branches that fold, in the order written. Text that is not JSON is shown as [Code].
func Tree(data []byte) templ.Component {
	room := maxTreeValues
	in := jsontext.NewDecoder(bytes.NewReader(data))
	root, err := readBranch(in, &room)
	if err != nil || len(bytes.TrimSpace(data[in.InputOffset():])) > 0 {
		return Code(string(data))
	}
	return tree(root)
}

func readBranch(in *jsontext.Decoder, room *int) (*branch, error) {
	*room--
	b := &branch{kind: in.PeekKind(), values: 1}
	if b.kind != '{' && b.kind != '[' {
		value, err := in.ReadValue()
		b.text = string(value)
		return b, err
	}
	_, err := in.ReadToken()
	for err == nil && in.PeekKind() != '}' && in.PeekKind() != ']' {
		err = b.readChild(in, room)
	}
	if err == nil {
		_, err = in.ReadToken()
	}
	return b, err
}

func (b *branch) readChild(in *jsontext.Decoder, room *int) error {
	key := Count(len(b.children))
	if b.kind == '{' {
		name, err := in.ReadToken()
		if err != nil {
			return err
		}
		key = name.String()
	}
	if *room <= 0 || in.StackDepth() > maxTreeDepth {
		b.leftOut++
		return in.SkipValue()
	}
	child, err := readBranch(in, room)
	child.key = key
	b.children, b.values = append(b.children, child), b.values+child.values
	return err
}

func (b *branch) summary() string {
	if b.kind == '[' {
		return "[" + Count(len(b.children)+b.leftOut) + "]"
	}
	return "{" + Count(len(b.children)+b.leftOut) + "}"
}
