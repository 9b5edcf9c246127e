// Package pager cuts a guarded observation down to what fits an agent's context.
//
// The parts of a split value are put together again by merging them in order: objects by key, lists and
// strings by joining. A list is cut between its items, unless one item is too large for a page; then the
// part says where, and the next part's first item of that list is the rest of it.
package pager

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Part is one piece of a value.
type Part struct {
	Value jsontext.Value
	// Continues is the path of the innermost list item that goes on in the next part.
	Continues string
}

// member is a member of an object, with its name in quotes, or an item of a list.
type member struct{ name, value []byte }

// members lists the children of a compact, valid object or list, as slices of it.
func members(container []byte) (all []member) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(container), jsontext.AllowDuplicateNames(true))
	next := func() []byte {
		value, _ := decoder.ReadValue()
		end := int(decoder.InputOffset())
		return container[end-len(value) : end]
	}
	_, _ = decoder.ReadToken()
	for kind := decoder.PeekKind(); kind != '}' && kind != ']' && kind != 0; kind = decoder.PeekKind() {
		var m member
		if container[0] == '{' {
			m.name = next()
		}
		m.value = next()
		all = append(all, m)
	}
	return all
}

// Pick returns an object with only the named members.
func Pick(object jsontext.Value, names []string) jsontext.Value {
	picked := []byte{'{'}
	for _, m := range members(object) {
		if slices.Contains(names, string(m.name[1:len(m.name)-1])) {
			picked = appendMember(picked, m)
		}
	}
	return append(picked, '}')
}

func appendMember(page []byte, m member) []byte {
	if n := len(page); n > 0 && page[n-1] != '{' && page[n-1] != '[' {
		page = append(page, ',')
	}
	if m.name != nil {
		page = append(append(page, m.name...), ':')
	}
	return append(page, m.value...)
}

// Split cuts a compact, valid object into parts of at most size bytes.
// The size must leave room for the names on the way to the deepest value.
func Split(object jsontext.Value, size int) []Part {
	s := splitter{size: size}
	s.write(member{value: object}, "")
	return append(s.parts, Part{Value: s.page})
}

type splitter struct {
	size  int
	parts []Part
	page  []byte
	// open are the values being cut, from the outermost: each with its first byte as its value, and its step in a path.
	open  []member
	steps []string
}

func (s *splitter) fits(m member, used int) bool {
	return used+len(m.name)+len(m.value)+len(",:")+len(s.open) <= s.size
}

// reopened is how a new page begins.
func (s *splitter) reopened() (page []byte) {
	for _, m := range s.open {
		page = appendMember(page, m)
	}
	return page
}

func closer(m member) byte { return `}]"`[strings.IndexByte(`{["`, m.value[0])] }

func (s *splitter) turn() {
	part := Part{Value: s.page}
	for i, m := range slices.Backward(s.open) {
		part.Value = append(part.Value, closer(m))
		if part.Continues == "" && strings.HasPrefix(s.steps[i], "[") {
			part.Continues = strings.TrimPrefix(strings.Join(s.steps[:i+1], ""), ".")
		}
	}
	s.parts, s.page = append(s.parts, part), s.reopened()
}

func (s *splitter) write(m member, step string) {
	if !s.fits(m, len(s.page)) {
		// Only an item of a list is worth keeping whole at the price of a page that is not full.
		divisible := strings.IndexByte(`{["`, m.value[0]) >= 0 && len(m.value) > 64
		if divisible && (m.name != nil || !s.fits(m, len(s.reopened()))) {
			s.cut(m, step)
			return
		}
		s.turn()
	}
	s.page = appendMember(s.page, m)
}

func (s *splitter) cut(m member, step string) {
	head := member{m.name, m.value[:1]}
	if !s.fits(head, len(s.page)+1) {
		s.turn()
	}
	s.page = appendMember(s.page, head)
	s.open, s.steps = append(s.open, head), append(s.steps, step)
	if m.value[0] == '"' {
		s.cutText(m.value[1 : len(m.value)-1])
	} else {
		for i, child := range members(m.value) {
			if child.name != nil {
				s.write(child, "."+string(child.name[1:len(child.name)-1]))
			} else {
				s.write(child, "["+strconv.Itoa(i)+"]")
			}
		}
	}
	s.page = append(s.page, closer(head))
	s.open, s.steps = s.open[:len(s.open)-1], s.steps[:len(s.steps)-1]
}

// cutText writes the inside of a string, never cutting a character or an escape in two.
// Normal JSON has no surrogate pairs.
func (s *splitter) cutText(text []byte) {
	for len(text) > 0 {
		_, n := utf8.DecodeRune(text)
		if bytes.HasPrefix(text, []byte(`\u`)) {
			n = 6
		} else if text[0] == '\\' {
			n = 2
		}
		if len(s.page)+n+len(s.open) > s.size {
			s.turn()
		}
		s.page, text = append(s.page, text[:n]...), text[n:]
	}
}
