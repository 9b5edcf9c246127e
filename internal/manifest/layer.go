package manifest

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Layer lays one clean value of an object node over another; either may be empty. Objects are merged field
// by field, unless their node says "merge":"replace". Anything else is replaced whole.
func (n *Node) Layer(under, over []byte) []byte {
	if len(over) == 0 {
		return under
	}
	if len(under) == 0 || n.Type != Obj || n.Replace {
		return over
	}
	var lower, upper map[string]jsontext.Value
	_, _ = json.Unmarshal(under, &lower), json.Unmarshal(over, &upper) // both are clean
	var out compactWriter
	out.BeginObject()
	for _, f := range n.Fields {
		if value := f.Node.Layer(lower[f.Name], upper[f.Name]); len(value) > 0 {
			out.Key(f.Name)
			out.out = append(out.next(true), value...)
		}
	}
	out.EndObject(0)
	return out.out
}
