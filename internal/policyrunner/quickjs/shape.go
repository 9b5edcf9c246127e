package quickjs

import (
	"slices"
	"strconv"
	"strings"
)

// maxShapes bounds what is kept between values, since optional fields and key order can make endless shapes.
const maxShapes = 1024

// shape is a sequence of keys. Objects with the same one share their layout in the engine.
type shape struct {
	parent  *shape
	key     string
	likely  *shape // the child that came last, which nearly always comes again
	literal string
}

type shapeTree struct {
	root     shape
	children map[shapeEdge]*shape
}

type shapeEdge struct {
	parent *shape
	key    string
}

func (t *shapeTree) trim() {
	if t.children == nil || len(t.children) > maxShapes {
		*t = shapeTree{children: map[shapeEdge]*shape{}}
	}
}

func (t *shapeTree) with(s *shape, key string) *shape {
	if s.likely == nil || s.likely.key != key {
		if s.likely = t.children[shapeEdge{s, key}]; s.likely == nil {
			s.likely = &shape{parent: s, key: key}
			t.children[shapeEdge{s, key}] = s.likely
		}
	}
	return s.likely
}

// source is a script that makes an object of this shape. Its keys are computed, so that __proto__ is a field
// like any other.
func (s *shape) source() string {
	if s.literal == "" {
		var fields []string
		for at := s; at.parent != nil; at = at.parent {
			fields = append(fields, "["+strconv.Quote(at.key)+"]:0")
		}
		slices.Reverse(fields)
		s.literal = "({" + strings.Join(fields, ",") + "})"
	}
	return s.literal
}
