package series

import (
	"bytes"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/fault"
)

// MaxSpecBytes bounds a spec, with the policies in it.
const MaxSpecBytes = 6 << 20

// noNullSeed keeps null from being read as 0.
var noNullSeed = json.UnmarshalFromFunc(func(in *jsontext.Decoder, _ *int64) error {
	if in.PeekKind() != 'n' {
		return errors.ErrUnsupported
	}
	return errors.Join(in.SkipValue(), errors.New("null"))
})

// Parse reads a spec's form. [Check] judges its meaning.
func Parse(text []byte) (spec Spec, err error) {
	if len(text) > MaxSpecBytes {
		return spec, invalid("the spec has %d bytes, and the limit is %d", len(text), MaxSpecBytes)
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	// The canonical form spells 3.0 as 3.
	value := jsontext.Value(bytes.Clone(text))
	if err := value.Canonicalize(); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			line, err = 1+bytes.Count(text[:min(int(syntax.ByteOffset), len(text))], []byte("\n")), syntax.Err
		}
		return spec, invalid("the spec is not JSON in UTF-8: line %d: %v", line, err)
	}
	err = json.Unmarshal(value, &spec, json.RejectUnknownMembers(true), json.WithUnmarshalers(noNullSeed))
	wrong, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return spec, err
	case errors.Is(err, json.ErrUnknownName):
		return spec, invalid("%.200s is not a member of a spec; check its spelling", path(wrong.JSONPointer))
	default:
		return spec, invalid("%.200s must be %s", path(wrong.JSONPointer), describe(wrong.GoType))
	}
}

func path(pointer jsontext.Pointer) string {
	var text strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			text.WriteString("[" + token + "]")
		} else {
			text.WriteString("." + token)
		}
	}
	if text.Len() == 0 {
		return "the spec"
	}
	return strings.TrimPrefix(text.String(), ".")
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }
