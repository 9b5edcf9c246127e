package wasm

import "encoding/binary"

type writer struct{ buf []byte }

func (w *writer) byte(b byte)       { w.buf = append(w.buf, b) }
func (w *writer) u32(v uint32)      { w.buf = binary.AppendUvarint(w.buf, uint64(v)) }
func (w *writer) valType(t ValType) { w.byte(byte(t)) }

func (w *writer) flag(on bool) {
	if on {
		w.byte(1)
	} else {
		w.byte(0)
	}
}

func (w *writer) s64(v int64) {
	for ; v < -0x40 || v >= 0x40; v >>= 7 {
		w.byte(byte(v) | 0x80)
	}
	w.byte(byte(v) & 0x7f)
}

func (w *writer) bytes(b []byte) {
	w.u32(uint32(len(b)))
	w.buf = append(w.buf, b...)
}

// sized puts the length of what write writes in front of it.
func (w *writer) sized(write func()) {
	outer := w.buf
	w.buf = nil
	write()
	inner := w.buf
	w.buf = outer
	w.bytes(inner)
}

func writeVector[T any](w *writer, list []T, item func(T)) {
	w.u32(uint32(len(list)))
	for _, v := range list {
		item(v)
	}
}

func (w *writer) instr(in Instr) {
	if in.Op > 0xff {
		w.byte(byte(in.Op >> 8))
		w.u32(uint32(in.Op & 0xff))
	} else {
		w.byte(byte(in.Op))
	}
	switch in.Op.shape() {
	case oneIndex:
		w.u32(in.Index)
	case twoIndices, indicesAndLane:
		w.u32(in.Index)
		w.u32(uint32(in.Value))
	case signed:
		w.s64(in.Value)
	case labels:
		w.u32(uint32(len(in.List) - 1))
		for _, label := range in.List {
			w.u32(label)
		}
		return
	case oneByteList:
		w.u32(1)
	case float32Bits:
		w.buf = binary.LittleEndian.AppendUint32(w.buf, uint32(in.Value))
	case float64Bits:
		w.buf = binary.LittleEndian.AppendUint64(w.buf, uint64(in.Value))
	}
	for _, b := range in.List {
		w.byte(byte(b))
	}
}
