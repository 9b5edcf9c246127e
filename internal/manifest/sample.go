package manifest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Sample makes a value for n, as JSON: every choice is even, so lists and strings are half full on average, and
// half of the optional fields are there. It is false if it had to leave lists and strings empty to stay near limit bytes.
// A pattern that nothing matches gives an empty string, which n refuses.
func (n *Node) Sample(random *rand.Rand, limit int) (value []byte, whole bool) {
	s := sampler{Rand: random, limit: limit}
	s.node(n)
	return s.out, !s.cut
}

type sampler struct {
	*rand.Rand
	compactWriter
	limit int
	cut   bool
}

// upTo draws a length, which is 0 once the value is too large.
func (s *sampler) upTo(most int) int {
	length := int(s.Int64N(int64(most) + 1))
	if s.full(length) {
		return 0
	}
	return length
}

func (s *sampler) full(wanted int) bool {
	s.cut = s.cut || wanted > 0 && len(s.out) > s.limit
	return s.cut
}

func (s *sampler) node(n *Node) {
	switch n.Type {
	case Enum:
		s.String([]byte(n.Values[s.IntN(len(n.Values))]))
	case ID:
		s.String([]byte(n.Prefix + "_" + strconv.Itoa(s.IntN(1000))))
	case Str:
		s.String([]byte(s.text(n)))
	case Int:
		s.compactWriter.Int(int64(n.Min) + s.Int64N(int64(n.Max)-int64(n.Min)+1))
	case Num:
		share := s.Float64()
		v := n.Min*(1-share) + n.Max*share // the span itself may overflow
		s.Float(min(max(math.Round(v*100)/100, n.Min), n.Max))
	case Bool:
		s.Bool(s.IntN(2) == 0)
	case List, Ints:
		s.BeginList()
		for left, item := s.upTo(n.MaxItems), n.Items(); left > 0 && !s.full(left); left-- {
			s.node(item)
		}
		s.EndList(0)
	case Obj:
		s.BeginObject()
		s.fields(n.Fields)
	case Union:
		variant := n.Variants[s.IntN(len(n.Variants))]
		s.BeginObject()
		s.Key(n.Tag)
		s.String([]byte(variant.Name))
		s.fields(variant.Fields)
	}
}

func (s *sampler) text(n *Node) string {
	longest, _ := n.Longest()
	length := s.upTo(longest)
	if n.rule == nil || s.full(longest) {
		return strings.Repeat("x", length)
	}
	text, _ := n.rule.Example(s.Rand, length)
	return text
}

func (s *sampler) fields(fields []Field) {
	for _, f := range fields {
		if !f.Optional || s.IntN(2) == 0 {
			s.Key(f.Name)
			s.node(f.Node)
		}
	}
	s.EndObject(0)
}

// Items returns the schema of the items of a list or of ints.
func (n *Node) Items() *Node {
	if n.Type == Ints {
		return &Node{Type: Int, Min: n.Min, Max: n.Max}
	}
	return n.Item
}

// Longest bounds a str: its characters, and the bytes that one of them takes in JSON.
func (n *Node) Longest() (characters, width int) {
	if n.rule == nil {
		return n.MaxLength, len(`\u0000`)
	}
	return n.rule.Longest()
}
