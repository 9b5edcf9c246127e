package quickjs

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf16"
)

// A message is a slot for the result, then a record for each string, object and list, children before parents.
// A record is four words (kind, shape, destination, size) and a payload that the engine can copy as it is:
// a JSString, or an array of JSValues. patches/read.wat puts each value that it builds in its destination,
// which is a slot in its parent's payload.
const (
	recordString = iota
	recordObject
	recordList

	shapeOffset       = 4
	destinationOffset = 8
	slotSize          = 8
)

// Encoder is a manifest.Sink that lays one value out for VM.Read, which then costs the engine little more than
// allocating it. Call Reset before each value.
type Encoder struct {
	message []byte
	slots   []slot // the members of the objects and lists that are open
	shapes  shapeTree
	current *shape   // the keys so far of the innermost open object
	outer   []*shape // the same for those around it
	objects []object
}

// slot is a value that is complete in itself, or else the offset of the record that makes it.
type slot struct {
	value  Value
	record int
}

type object struct {
	record int
	shape  *shape
}

// Reset forgets the value, and keeps the buffers.
func (e *Encoder) Reset() {
	e.message = append(e.message[:0], make([]byte, slotSize)...)
	e.slots, e.outer, e.objects = e.slots[:0], e.outer[:0], e.objects[:0]
	e.shapes.trim()
}

func (e *Encoder) BeginObject()      { e.outer, e.current = append(e.outer, e.current), &e.shapes.root }
func (e *Encoder) Key(name string)   { e.current = e.shapes.with(e.current, name) }
func (e *Encoder) BeginList()        {}
func (e *Encoder) EndList(items int) { e.gather(recordList, items) }

func (e *Encoder) EndObject(members int) {
	e.objects = append(e.objects, object{len(e.message), e.current})
	e.current, e.outer = e.outer[len(e.outer)-1], e.outer[:len(e.outer)-1]
	e.gather(recordObject, members)
}

// gather turns the last count slots into one.
func (e *Encoder) gather(kind uint64, count int) {
	record, first := e.beginRecord(kind, count*slotSize), len(e.slots)-count
	for _, s := range e.slots[first:] {
		if s.record != 0 {
			binary.LittleEndian.PutUint32(e.message[s.record+destinationOffset:], uint32(len(e.message)))
		}
		e.message = binary.LittleEndian.AppendUint64(e.message, uint64(s.value))
	}
	e.slots = append(e.slots[:first], slot{record: record})
}

func (e *Encoder) beginRecord(kind uint64, size int) (at int) {
	at = len(e.message)
	e.message = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(e.message, kind), uint64(size)<<32)
	return at
}

func (e *Encoder) Bool(v bool) {
	if v {
		e.slots = append(e.slots, slot{value: valueTrue})
	} else {
		e.slots = append(e.slots, slot{value: valueFalse})
	}
}

func (e *Encoder) Int(v int64) {
	if v == int64(int32(v)) {
		e.slots = append(e.slots, slot{value: Value(uint32(v))})
	} else {
		e.Float(float64(v))
	}
}

// Float takes a finite number. A whole one becomes an integer, because the engine is faster with those.
func (e *Encoder) Float(v float64) {
	if whole := int32(v); math.Float64bits(float64(whole)) == math.Float64bits(v) {
		e.Int(int64(whole))
	} else {
		e.slots = append(e.slots, slot{value: Value(math.Float64bits(v) - floatBias)})
	}
}

func (e *Encoder) String(v []byte) {
	chars, length := v, uint64(len(v))
	if slices.ContainsFunc(v, func(b byte) bool { return b >= 0x80 }) {
		chars, length = transcode(v)
	}
	const references = 1
	size := (stringCharsOffset + len(chars) + slotSize) &^ (slotSize - 1) // with a closing zero
	e.slots = append(e.slots, slot{record: e.beginRecord(recordString, size)})
	at := len(e.message)
	e.message = append(e.message, make([]byte, size)...)
	binary.LittleEndian.PutUint64(e.message[at:], length<<32|references)
	copy(e.message[at+stringCharsOffset:], chars)
}

// transcode gives Latin-1 if it can and UTF-16 if it must, with the JSString length that says which.
func transcode(s []byte) (chars []byte, length uint64) {
	units := utf16.Encode([]rune(string(s)))
	if slices.Max(units) > 0xff {
		chars, _ = binary.Append(nil, binary.LittleEndian, units)
		return chars, uint64(len(units)) | stringIsWide
	}
	for _, u := range units {
		chars = append(chars, byte(u))
	}
	return chars, uint64(len(units))
}
