package manifest

// Sink receives a value as the guard walks it, so that checking and encoding are one pass.
// When the guard returns a violation, whatever the sink has received must be thrown away.
// Members come in the order of the input, except that a union's tag comes first.
type Sink interface {
	BeginObject()
	// Key names the next member. It is always a name that the manifest declares.
	Key(name string)
	EndObject(members int)
	BeginList()
	EndList(items int)
	Int(v int64)
	Float(v float64)
	Bool(v bool)
	// String gets valid, unescaped UTF-8, which is good only during the call.
	String(v []byte)
}

// Violation says where a value leaves its schema. It is built from the manifest alone and never quotes the value.
type Violation struct {
	// Code is type, enum, range, not_integer, pattern, too_long, unknown_field, missing_field or tag.
	Code string `json:"schemaCode"`
	// Path has declared names and indices, and "?" for an unknown key.
	Path     string `json:"path"`
	Expected string `json:"expected"`
}

func (v *Violation) Error() string {
	return v.Code + " at " + v.Path + ": expected " + v.Expected
}
