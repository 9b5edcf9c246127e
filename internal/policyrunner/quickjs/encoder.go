package quickjs

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf16"
)

// QuickJS's binary object format.
const (
	formatVersion = 5

	encodedFalse  = 3
	encodedTrue   = 4
	encodedInt    = 5
	encodedFloat  = 6
	encodedString = 7
	encodedObject = 8
	encodedArray  = 9
)

// Encoder is a manifest.Sink that writes one value in the form that VM.Read takes, which is far cheaper for the
// engine than parsing JSON. The zero value is ready to use.
type Encoder struct {
	keys       map[string]uint64
	names      []byte
	body, full []byte
	counts     []int // where each open object or list has its count
}

// Reset forgets the value, and keeps the buffers.
func (e *Encoder) Reset() {
	clear(e.keys)
	e.names, e.body, e.counts = e.names[:0], e.body[:0], e.counts[:0]
}

func (e *Encoder) bytes() []byte {
	e.full = binary.AppendUvarint(append(e.full[:0], formatVersion), uint64(len(e.keys)))
	e.full = append(append(e.full, e.names...), e.body...)
	return e.full
}

func (e *Encoder) BeginObject()          { e.begin(encodedObject) }
func (e *Encoder) EndObject(members int) { e.end(members) }
func (e *Encoder) BeginList()            { e.begin(encodedArray) }
func (e *Encoder) EndList(items int)     { e.end(items) }

func (e *Encoder) begin(tag byte) {
	e.counts = append(e.counts, len(e.body)+1)
	e.body = append(e.body, tag, 0)
}

func (e *Encoder) end(count int) {
	at := e.counts[len(e.counts)-1]
	e.counts = e.counts[:len(e.counts)-1]
	if count < 0x80 {
		e.body[at] = byte(count)
	} else {
		e.body = slices.Replace(e.body, at, at+1, binary.AppendUvarint(nil, uint64(count))...)
	}
}

func (e *Encoder) Key(name string) {
	number, ok := e.keys[name]
	if !ok {
		if e.keys == nil {
			e.keys = map[string]uint64{}
		}
		number = uint64(len(e.keys) + 1)
		e.keys[name], e.names = number, appendString(e.names, []byte(name))
	}
	e.body = binary.AppendUvarint(e.body, number<<1)
}

func (e *Encoder) Bool(v bool) {
	if v {
		e.body = append(e.body, encodedTrue)
	} else {
		e.body = append(e.body, encodedFalse)
	}
}

func (e *Encoder) Int(v int64) {
	if v == int64(int32(v)) {
		e.body = binary.AppendVarint(append(e.body, encodedInt), v)
	} else {
		e.Float(float64(v))
	}
}

// Float writes a whole number as an integer, as JSON.parse does, because the engine is faster with those.
func (e *Encoder) Float(v float64) {
	if whole := int32(v); math.Float64bits(float64(whole)) == math.Float64bits(v) {
		e.Int(int64(whole))
	} else {
		e.body = binary.LittleEndian.AppendUint64(append(e.body, encodedFloat), math.Float64bits(v))
	}
}

func (e *Encoder) String(v []byte) { e.body = appendString(append(e.body, encodedString), v) }

// appendString writes the length, shifted left over a bit that says whether the characters are two bytes wide.
func appendString(dst, s []byte) []byte {
	if !slices.ContainsFunc(s, func(b byte) bool { return b >= 0x80 }) {
		return append(binary.AppendUvarint(dst, uint64(len(s))<<1), s...)
	}
	units := utf16.Encode([]rune(string(s)))
	if slices.Max(units) <= 0xff {
		dst = binary.AppendUvarint(dst, uint64(len(units))<<1)
		for _, u := range units {
			dst = append(dst, byte(u))
		}
		return dst
	}
	dst = binary.AppendUvarint(dst, uint64(len(units))<<1|1)
	for _, u := range units {
		dst = binary.LittleEndian.AppendUint16(dst, u)
	}
	return dst
}
