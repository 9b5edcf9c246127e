package manifest

import (
	"math"
	"sync"
	"unicode/utf8"
)

// guard is one walk of a text beside its schema. It recurses only where the schema does,
// so no input can take it deeper than MaxDepth.
type guard struct {
	scanner
	sink    Sink
	seen    []uint64 // a stack of bit sets: the fields read so far in each open object
	refusal refusal
	writer  compactWriter
	// outermost is the variant of the first union met, counted from 1: the kind, when the text is an intent.
	outermost int
}

var guards = sync.Pool{New: func() any { return new(guard) }}

func newGuard(src []byte, sink Sink) *guard {
	g := guards.Get().(*guard)
	g.src, g.sink = src, sink
	return g
}

// release keeps the scratch space, and nothing of the caller's.
func (g *guard) release() {
	*g = guard{scanner: scanner{unquoted: g.unquoted}, seen: g.seen[:0]}
	guards.Put(g)
}

// Guard checks that src is one JSON value that n accepts, and gives it to the sink, which may be nil.
// It does not allocate unless it finds a violation.
func (n *Node) Guard(src []byte, sink Sink) *Violation {
	g := newGuard(src, sink)
	defer g.release()
	if !g.document(n) {
		return g.refusal.violation("")
	}
	return nil
}

func (g *guard) document(n *Node) bool {
	if !g.value(n) {
		return false
	}
	g.peek()
	return g.pos == len(g.src) || g.refuse(codeType, "one JSON value, with nothing after it")
}

func (g *guard) value(n *Node) bool {
	switch n.Type {
	case Int, Num:
		return g.numeric(n, n.Type == Int)
	case Obj:
		return g.object(n)
	case Enum, ID, Str:
		return g.textual(n)
	case List, Ints:
		return g.list(n)
	case Union:
		return g.union(n)
	default:
		return g.boolean(n)
	}
}

func (g *guard) boolean(n *Node) bool {
	v := g.literal("true")
	if !v && !g.literal("false") {
		return g.refuse(codeType, n.Describe())
	}
	if g.sink != nil {
		g.sink.Bool(v)
	}
	return true
}

func (g *guard) numeric(n *Node, integer bool) bool {
	natural, ok := g.natural()
	v := float64(natural)
	if !ok {
		if v, ok = g.number(); !ok {
			return g.refuse(codeType, describeNumber(n))
		}
		if integer && v != math.Trunc(v) {
			return g.refuse(codeNotInteger, describeNumber(n))
		}
	}
	switch {
	case v < n.Min || v > n.Max:
		return g.refuse(codeRange, describeNumber(n))
	case g.sink == nil:
	case integer:
		g.sink.Int(int64(v))
	default:
		g.sink.Float(v)
	}
	return true
}

func (g *guard) textual(n *Node) bool {
	switch v, ok := g.text(); {
	case !ok:
		return g.refuse(codeType, n.Describe())
	case n.Type == Enum && find(&n.index, n.Values, itself, v) < 0:
		return g.refuse(codeEnum, n.Describe())
	case n.Type == Str && len(v) > n.MaxLength && utf8.RuneCount(v) > n.MaxLength:
		return g.refuse(codeTooLong, n.Describe())
	case n.Type == ID && !isID(v, n.Prefix), n.rule != nil && !n.rule.Match(v):
		return g.refuse(codePattern, n.Describe())
	case g.sink != nil:
		g.sink.String(v)
	}
	return true
}

func isID(v []byte, prefix string) bool {
	n := len(prefix)
	if digits := len(v) - n - 1; digits < 1 || digits > 9 || string(v[:n]) != prefix || v[n] != '_' {
		return false
	}
	for _, c := range v[n+1:] {
		if !isDigit(c) {
			return false
		}
	}
	return true
}

func (g *guard) list(n *Node) bool {
	if !g.take('[') {
		return g.refuse(codeType, n.Describe())
	}
	if g.sink != nil {
		g.sink.BeginList()
	}
	items := 0
	for ; !g.take(']'); items++ {
		switch {
		case items > 0 && !g.take(','):
			return g.refuse(codeType, wellFormed)
		case items == n.MaxItems:
			return g.refuse(codeTooLong, n.Describe())
		case n.Item == nil && !g.numeric(n, true), n.Item != nil && !g.value(n.Item):
			return g.inItem(items)
		}
	}
	if g.sink != nil {
		g.sink.EndList(items)
	}
	return true
}
