package manifest

func (g *guard) object(n *Node) bool {
	if !g.take('{') {
		return g.refuse(codeType, n.Describe())
	}
	if g.sink != nil {
		g.sink.BeginObject()
	}
	return g.members(n.Fields, &n.index, "")
}

func (g *guard) union(n *Node) bool {
	if !g.take('{') {
		return g.refuse(codeType, n.Describe())
	}
	start := g.pos
	i := g.findVariant(n)
	if i < 0 {
		return false
	}
	if g.outermost == 0 {
		g.outermost = i + 1
	}
	variant := &n.Variants[i]
	if g.sink != nil {
		g.sink.BeginObject()
		g.sink.Key(n.Tag)
		g.unquoted = append(g.unquoted[:0], variant.Name...)
		g.sink.String(g.unquoted)
	}
	g.pos = start
	return g.members(variant.Fields, &variant.index, n.Tag)
}

// findVariant looks ahead for the tag. A byte is skipped once for each union around it, so at most MaxDepth times.
func (g *guard) findVariant(n *Node) int {
	for first := true; g.peek() != '}'; first = false {
		name, ok := g.anyKey(!first)
		if !ok {
			return -1
		}
		if string(name) != n.Tag {
			g.skip()
			continue
		}
		if tag, ok := g.text(); ok {
			if i := find(&n.index, n.Variants, variantName, tag); i >= 0 {
				return i
			}
		}
		break
	}
	g.refuse(codeTag, describeTag(n))
	g.inField(n.Tag)
	return -1
}

// What nextField returns for a key that is not one of the fields.
const (
	refusedKey = -1
	tagKey     = -2
)

// members reads an object from after its brace. A union's tag has been checked and sent to the sink already.
func (g *guard) members(fields []Field, x *index, tag string) bool {
	base := len(g.seen)
	for range (len(fields) + 63) / 64 {
		g.seen = append(g.seen, 0)
	}
	count, required, likely, tagged := 0, 0, 0, false
	for ; ; count++ {
		i := likely
		if i >= len(x.keys) || !g.key(&x.keys[i], count > 0) {
			if g.take('}') {
				break
			}
			switch i = g.nextField(fields, x, tag, count > 0); {
			case i == refusedKey:
				return false
			case i == tagKey && tagged:
				return g.refuseRepeat(tag)
			case i == tagKey:
				tagged = true
				g.text()
				continue
			}
		}
		field, word, bit := &fields[i], &g.seen[base+i>>6], uint64(1)<<(i&63)
		if *word&bit != 0 {
			return g.refuseRepeat(field.Name)
		}
		*word |= bit
		if !field.Optional {
			required++
		}
		if g.sink != nil {
			g.sink.Key(field.Name)
		}
		if !g.value(field.Node) {
			return g.inField(field.Name)
		}
		likely = i + 1
	}
	if required < len(fields)-x.optional && !g.complete(fields, g.seen[base:]) {
		return false
	}
	g.seen = g.seen[:base]
	if g.sink != nil {
		g.sink.EndObject(count)
	}
	return true
}

// anyKey reads a key in any spelling, with its comma and colon.
func (g *guard) anyKey(afterComma bool) ([]byte, bool) {
	separated := !afterComma || g.take(',')
	name, ok := g.text()
	return name, separated && ok && g.take(':') || g.refuse(codeType, wellFormed)
}

// nextField reads a key and returns the position of its field.
func (g *guard) nextField(fields []Field, x *index, tag string, afterComma bool) int {
	name, ok := g.anyKey(afterComma)
	if !ok {
		return refusedKey
	}
	if tag != "" && string(name) == tag {
		return tagKey
	}
	if i := find(x, fields, fieldName, name); i >= 0 {
		return i
	}
	g.refuse(codeUnknownField, describeFields(tag, fields))
	g.inField(unknownKey)
	return refusedKey
}

func (g *guard) complete(fields []Field, seen []uint64) bool {
	for i, field := range fields {
		if !field.Optional && seen[i>>6]&(1<<(i&63)) == 0 {
			g.refuse(codeMissingField, field.Node.Describe())
			return g.inField(field.Name)
		}
	}
	return true
}

func (g *guard) refuseRepeat(name string) bool {
	g.refuse(codeUnknownField, "this field only once")
	return g.inField(name)
}
