package quickjs

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// Value is a JavaScript value inside one VM: a tag in the upper half, and a number or an address in the lower.
type Value uint64

const (
	tagFirstCounted = -9
	tagString       = -7
	tagInt          = 0

	floatBias = 0x7ff8000a00000000

	stringLengthOffset = 4
	stringIsWide       = 1 << 31 // in the length
	stringCharsOffset  = 16

	valueFalse Value = 1 << 32
	valueTrue  Value = 1<<32 | 1
	// Undefined is JavaScript's undefined.
	Undefined Value = 3 << 32
	// Exception stands for the result of an operation that threw, or that a stopped VM did not carry out.
	Exception Value = 6 << 32
)

func (v Value) tag() int32    { return int32(v >> 32) }
func (v Value) counted() bool { return v.tag() >= tagFirstCounted && v.tag() < 0 }

// Int returns v if it is a small integer.
func (v Value) Int() (int, bool) { return int(int32(v)), v.tag() == tagInt }

// AppendText appends a string to dst as valid UTF-8, with as many whole characters as fit in limit bytes.
// It reports whether that was all of it. Any other value appends nothing, as does a string that is still a rope:
// built-ins such as slice and JSON.stringify return flat ones, but + may not.
func (vm *VM) AppendText(dst []byte, v Value, limit int) (_ []byte, whole bool) {
	if vm.err != nil || v.tag() != tagString {
		return dst, false
	}
	header := vm.load(uint32(v) + stringLengthOffset)
	wide := header >> 31
	chars, ok := vm.memory.Read(uint32(v)+stringCharsOffset, header&^stringIsWide<<wide)
	if !ok {
		return dst, false
	}
	end := len(dst) + limit
	for len(chars) > 0 {
		r, size := rune(chars[0]), 1
		if wide == 1 {
			r, size = decodeUTF16(chars)
		}
		if len(dst)+utf8.RuneLen(r) > end {
			return dst, false
		}
		dst, chars = utf8.AppendRune(dst, r), chars[size:]
	}
	return dst, true
}

func decodeUTF16(chars []byte) (r rune, size int) {
	r = rune(binary.LittleEndian.Uint16(chars))
	if !utf16.IsSurrogate(r) {
		return r, 2
	}
	if len(chars) >= 4 {
		if pair := utf16.DecodeRune(r, rune(binary.LittleEndian.Uint16(chars[2:]))); pair != utf8.RuneError {
			return pair, 4
		}
	}
	return utf8.RuneError, 2
}
