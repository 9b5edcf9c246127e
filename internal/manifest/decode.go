package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// maxJSONDepth leaves room for MaxDepth nodes of the wordiest kind, an optional field of a variant.
const maxJSONDepth = 6 * MaxDepth

var errTooDeep = fmt.Errorf("it is nested more than %d levels deep", maxJSONDepth)

// decoder builds the tree of values.
type decoder struct {
	*jsontext.Decoder
	*reader
	data []byte
}

// decode returns nil if data is not JSON. A duplicate key is only a problem, so that the others are found too.
func (r *reader) decode(data []byte) *value {
	d := decoder{jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)), r, data}
	root := new(value)
	if err := d.read(root, 0); err != nil {
		r.problems = append(r.problems, explainSyntax(data, err, int(d.InputOffset())))
		return nil
	}
	end := int(d.InputOffset())
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		r.problems = append(r.problems, explainTrailing(data, end))
		return nil
	}
	return root
}

func (d decoder) read(v *value, depth int) error {
	if depth > maxJSONDepth {
		return errTooDeep
	}
	before := d.InputOffset()
	token, err := d.ReadToken()
	if err != nil {
		return err
	}
	switch v.kind = token.Kind(); v.kind {
	case '"':
		v.text = token.String()
	case '0':
		v.number, _ = strconv.ParseFloat(token.String(), 64) // ±Inf on overflow, which no range admits
		if v.number == 0 {
			v.number = 0 // not -0
		}
	case '{':
		err = d.readMembers(v, depth)
	case '[':
		err = d.readItems(v, depth)
	}
	v.raw = bytes.TrimLeft(d.data[before:d.InputOffset()], ",:"+whiteSpace)
	return err
}

func (d decoder) readMembers(v *value, depth int) error {
	seen := map[string]bool{}
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		member := v.at(token.String())
		if err := d.read(member, depth+1); err != nil {
			return err
		}
		if seen[member.name] {
			d.problem(member, "the key "+quote(member.name)+" is a duplicate", "keep one of them, or rename the other")
			continue
		}
		seen[member.name] = true
		v.children = append(v.children, member)
	}
}

func (d decoder) readItems(v *value, depth int) error {
	for d.PeekKind() != ']' {
		item := &value{parent: v, position: len(v.children)}
		if err := d.read(item, depth+1); err != nil {
			return err
		}
		v.children = append(v.children, item)
	}
	_, err := d.ReadToken()
	return err
}

// compact gives one spelling to a value that has passed its checks.
func (r *reader) compact(v *value) []byte {
	out, err := jsontext.AppendFormat(nil, v.raw, jsontext.AllowDuplicateNames(true),
		jsontext.CanonicalizeRawInts(true), jsontext.CanonicalizeRawFloats(true))
	if err != nil {
		r.problem(v, err.Error(), "correct the JSON")
	}
	return out
}
