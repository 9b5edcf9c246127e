package manifest

// maxSmallest bounds a smallest value, in bytes: a few short patterns could otherwise ask for gigabytes.
const maxSmallest = 1 << 20

// Smallest returns the smallest value that n accepts, as JSON: each number at its minimum, each string and
// list at its shortest, the first enum value and variant, and no optional fields.
// It returns nil if a pattern leaves no value, or none under 1 MiB. A manifest's directive always has one.
func (n *Node) Smallest() []byte {
	var w compactWriter
	if n.smallestText() > maxSmallest {
		return nil
	}
	n.writeSmallest(&w)
	return w.out
}

// smallestText counts the bytes that patterns force into the smallest value; past maxSmallest if there is none.
func (n *Node) smallestText() int {
	switch {
	case n.rule != nil && !n.rule.satisfiable:
		return maxSmallest + 1
	case n.rule != nil:
		return len(n.rule.shortest)
	case n.Type == Union:
		_, size := n.smallestVariant()
		return size
	default:
		return smallestTextOf(n.Fields)
	}
}

func smallestTextOf(fields []Field) (size int) {
	for _, f := range fields {
		if !f.Optional {
			size = min(size+f.Node.smallestText(), maxSmallest+1)
		}
	}
	return size
}

func (n *Node) smallestVariant() (*Variant, int) {
	for i := range n.Variants {
		if size := smallestTextOf(n.Variants[i].Fields); size <= maxSmallest {
			return &n.Variants[i], size
		}
	}
	return nil, maxSmallest + 1
}

func (n *Node) writeSmallest(sink Sink) {
	switch n.Type {
	case Enum:
		sink.String([]byte(n.Values[0]))
	case ID:
		sink.String([]byte(n.Prefix + "_0"))
	case Str:
		var text []byte
		if n.rule != nil {
			text = []byte(n.rule.shortest)
		}
		sink.String(text)
	case Int, Num:
		sink.Float(n.Min)
	case Bool:
		sink.Bool(false)
	case List, Ints:
		sink.BeginList()
		sink.EndList(0)
	case Obj:
		sink.BeginObject()
		sink.EndObject(writeSmallestOf(n.Fields, sink))
	case Union:
		variant, _ := n.smallestVariant()
		sink.BeginObject()
		sink.Key(n.Tag)
		sink.String([]byte(variant.Name))
		sink.EndObject(1 + writeSmallestOf(variant.Fields, sink))
	}
}

func writeSmallestOf(fields []Field, sink Sink) (members int) {
	for _, f := range fields {
		if !f.Optional {
			sink.Key(f.Name)
			f.Node.writeSmallest(sink)
			members++
		}
	}
	return members
}
