package manifest

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Clean guards src and appends it to dst as compact JSON with one spelling for each number and string,
// so that nothing but the value gets through. On a violation it returns dst as it was.
func (n *Node) Clean(dst, src []byte) ([]byte, *Violation) {
	g := newCleaner(dst, src)
	defer g.release()
	if !g.document(n) {
		return dst, g.refusal.violation("")
	}
	return g.writer.out, nil
}

// CleanIntent is Clean for an intent as it travels, {"kind":…, …params}. The kind comes first in the result.
// The Intent is nil with a violation; whether the sender's role allows it is for the caller to ask.
func (m *Manifest) CleanIntent(dst, src []byte) ([]byte, *Intent, *Violation) {
	g := newCleaner(dst, src)
	defer g.release()
	ok := g.document(m.wire)
	if g.outermost == 0 {
		return dst, nil, g.refusal.violation("Intent")
	}
	intent := &m.Intents[g.outermost-1]
	if !ok {
		return dst, nil, g.refusal.violation(intent.typeName)
	}
	return g.writer.out, intent, nil
}

func newCleaner(dst, src []byte) *guard {
	g := newGuard(src, nil)
	g.writer.out, g.sink = dst, &g.writer
	return g
}

// compactWriter is the Sink that writes JSON.
type compactWriter struct {
	out   []byte
	comma bool // whether one is due before the next key or item
}

// next returns the output, ready for a key or a value, and notes whether a comma must follow that.
func (w *compactWriter) next(comma bool) []byte {
	out := w.out
	if w.comma {
		out = append(out, ',')
	}
	w.comma = comma
	return out
}

func (w *compactWriter) BeginObject()    { w.out = append(w.next(false), '{') }
func (w *compactWriter) BeginList()      { w.out = append(w.next(false), '[') }
func (w *compactWriter) EndObject(int)   { w.out, w.comma = append(w.out, '}'), true }
func (w *compactWriter) EndList(int)     { w.out, w.comma = append(w.out, ']'), true }
func (w *compactWriter) Int(v int64)     { w.out = strconv.AppendInt(w.next(true), v, 10) }
func (w *compactWriter) Float(v float64) { w.out = jsontext.AppendFloat(w.next(true), v, 64) }
func (w *compactWriter) Bool(v bool)     { w.out = strconv.AppendBool(w.next(true), v) }

// Key needs no escapes: a declared name has none of the characters that would.
func (w *compactWriter) Key(name string) {
	w.out = append(append(append(w.next(false), '"'), name...), '"', ':')
}

func (w *compactWriter) String(v []byte) {
	w.out, _ = jsontext.AppendQuote(w.next(true), v) // it fails only on invalid UTF-8, which a Sink never gets
}
