package wasm

import (
	"encoding/binary"
	"fmt"
	"math"
)

// reader keeps its first error, after which it has no bytes left and every read gives zero.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
	r.rest = nil
}

func (r *reader) take(n uint32) []byte {
	if uint64(n) > uint64(len(r.rest)) {
		r.fail("unexpected end")
		return nil
	}
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

func (r *reader) byte() byte {
	if b := r.take(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

func (r *reader) u32() uint32 {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 || n > 5 || v > math.MaxUint32 {
		r.fail("bad unsigned integer")
		return 0
	}
	r.rest = r.rest[n:]
	return uint32(v)
}

func (r *reader) s64() (v int64) {
	for shift := 0; shift < 70; shift += 7 {
		b := r.byte()
		v |= int64(b&0x7f) << shift
		if b < 0x80 {
			spare := max(0, 57-shift)
			return v << spare >> spare
		}
	}
	r.fail("bad signed integer")
	return 0
}

func (r *reader) littleEndian(size uint32) int64 {
	var b [8]byte
	copy(b[:], r.take(size))
	return int64(binary.LittleEndian.Uint64(b[:]))
}

func (r *reader) bytes() []byte { return r.take(r.u32()) }

func (r *reader) widened(n uint32) (list []uint32) {
	for _, b := range r.take(n) {
		list = append(list, uint32(b))
	}
	return list
}

// sized reads a length and lets read consume exactly that many bytes.
func (r *reader) sized(read func()) {
	inner := r.bytes()
	after := r.rest
	r.rest = inner
	read()
	if len(r.rest) > 0 {
		r.fail("%d stray bytes", len(r.rest))
	}
	if r.err == nil {
		r.rest = after
	}
}

// vector grows as it reads, so that a false count cannot make it allocate.
func vector[T any](r *reader, item func() T) (list []T) {
	for n := r.u32(); n > 0 && r.err == nil; n-- {
		list = append(list, item())
	}
	return list
}

func (r *reader) instr() Instr {
	in := Instr{Op: Op(r.byte())}
	if in.Op == prefixMisc || in.Op == prefixSIMD {
		sub := r.u32()
		if sub > 0xff {
			r.fail("unsupported instruction %#x %#x", in.Op, sub)
		}
		in.Op = in.Op<<8 | Op(sub)
	}
	switch in.Op.shape() {
	case unsupported:
		r.fail("unsupported instruction %#x", in.Op)
	case oneIndex:
		in.Index = r.u32()
	case twoIndices:
		in.Index, in.Value = r.u32(), int64(r.u32())
	case indicesAndLane:
		in.Index, in.Value, in.List = r.u32(), int64(r.u32()), r.widened(1)
	case signed:
		in.Value = r.s64()
	case labels:
		in.List = append(vector(r, r.u32), r.u32())
	case oneByteList:
		if r.u32() != 1 {
			r.fail("select takes one type")
		}
		in.List = []uint32{uint32(r.valType())}
	case oneByte:
		in.List = r.widened(1)
	case bytes16:
		in.List = r.widened(16)
	case float32Bits:
		in.Value = r.littleEndian(4)
	case float64Bits:
		in.Value = r.littleEndian(8)
	}
	return in
}

func (r *reader) valType() ValType {
	t := ValType(r.byte())
	if !t.known() {
		r.fail("unsupported value type %#x", byte(t))
	}
	return t
}

func (t ValType) known() bool { return t >= V128 && t <= I32 || t == FuncRef || t == ExternRef }
