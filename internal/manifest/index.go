package manifest

import "slices"

// index speeds up the search for a declared name. Short lists have no map: a scan beats hashing there.
type index struct {
	positions map[string]int

	// For fields only.
	keys     []spelling
	optional int
}

const longestScan = 8

func newIndex[T any](items []T, name func(*T) string) index {
	if len(items) <= longestScan {
		return index{}
	}
	positions := make(map[string]int, len(items))
	for i := range items {
		positions[name(&items[i])] = i
	}
	return index{positions: positions}
}

func indexFields(fields []Field) index {
	x := newIndex(fields, fieldName)
	for _, f := range fields {
		x.keys = append(x.keys, spell(f.Name))
		if f.Optional {
			x.optional++
		}
	}
	return x
}

// find returns the position of the item with this name, or -1.
func find[T any, S string | []byte](x *index, items []T, name func(*T) string, want S) int {
	if x.positions != nil {
		if i, ok := x.positions[string(want)]; ok {
			return i
		}
		return -1
	}
	for i := range items {
		if name(&items[i]) == string(want) {
			return i
		}
	}
	return -1
}

func itself(s *string) string       { return *s }
func fieldName(f *Field) string     { return f.Name }
func variantName(v *Variant) string { return v.Name }

// Has reports whether n is an enum that declares this value.
func (n *Node) Has(value string) bool {
	return n != nil && n.Type == Enum && find(&n.index, n.Values, itself, value) >= 0
}

// Field returns the field of an obj with this name, or nil.
func (n *Node) Field(name string) *Field {
	if n == nil || n.Type != Obj {
		return nil
	}
	if i := find(&n.index, n.Fields, fieldName, name); i >= 0 {
		return &n.Fields[i]
	}
	return nil
}

// Intent returns the intent of this kind, or nil.
func (m *Manifest) Intent(kind string) *Intent {
	if i := find(&m.wire.index, m.wire.Variants, variantName, kind); i >= 0 {
		return &m.Intents[i]
	}
	return nil
}

// Allows reports whether a seat in this role may send the intent.
func (i *Intent) Allows(role string) bool { return slices.Contains(i.Roles, role) }

// TypeName is the intent's name in generated code, such as MoveIntent: an identifier, unique in its manifest.
func (i *Intent) TypeName() string { return i.typeName }
