package wasm

// Op is an opcode. A prefixed one has the prefix in its high byte.
type Op uint16

// The opcodes that rewrites refer to. Package wat knows the other scalar ones by name.
const (
	Unreachable   Op = 0x00
	Nop           Op = 0x01
	Block         Op = 0x02
	Loop          Op = 0x03
	If            Op = 0x04
	Else          Op = 0x05
	End           Op = 0x0b
	Br            Op = 0x0c
	BrIf          Op = 0x0d
	BrTable       Op = 0x0e
	Return        Op = 0x0f
	Call          Op = 0x10
	CallIndirect  Op = 0x11
	Drop          Op = 0x1a
	Select        Op = 0x1b
	SelectTyped   Op = 0x1c
	LocalGet      Op = 0x20
	LocalSet      Op = 0x21
	LocalTee      Op = 0x22
	GlobalGet     Op = 0x23
	GlobalSet     Op = 0x24
	TableGet      Op = 0x25
	TableSet      Op = 0x26
	I32Load       Op = 0x28
	I64Load       Op = 0x29
	I32Store      Op = 0x36
	I64Store32    Op = 0x3e
	MemorySize    Op = 0x3f
	MemoryGrow    Op = 0x40
	I32Const      Op = 0x41
	I64Const      Op = 0x42
	F32Const      Op = 0x43
	F64Const      Op = 0x44
	I32Eqz        Op = 0x45
	I32Eq         Op = 0x46
	I32GeU        Op = 0x4f
	I64Eq         Op = 0x51
	I64GeS        Op = 0x59
	I32Add        Op = 0x6a
	I32Sub        Op = 0x6b
	I32Shl        Op = 0x74
	I64Sub        Op = 0x7d
	I64ShrU       Op = 0x88
	I64ExtendI32U Op = 0xad
	I64Extend32S  Op = 0xc4
	RefNull       Op = 0xd0
	RefIsNull     Op = 0xd1
	RefFunc       Op = 0xd2
	MemoryInit    Op = 0xfc08
	DataDrop      Op = 0xfc09
	MemoryCopy    Op = 0xfc0a
	MemoryFill    Op = 0xfc0b
	TableInit     Op = 0xfc0c
	ElemDrop      Op = 0xfc0d
	TableCopy     Op = 0xfc0e
	TableGrow     Op = 0xfc0f
	TableSize     Op = 0xfc10
	TableFill     Op = 0xfc11

	prefixMisc = 0xfc
	prefixSIMD = 0xfd
)

// Void is the block type of a block that takes and leaves nothing.
const Void = -0x40

// Instr is one instruction.
type Instr struct {
	Op Op
	// Index is a label, local, global, function, type, table or segment, or a memory access's alignment.
	Index uint32
	// Value is a constant's bits, a block type, a memory offset, or a second index.
	Value int64
	// List has the labels of a br_table with the default last, or the bytes of a vector, lane or select type.
	List []uint32
}

// BlockType is the block type of a block that leaves one value of type t.
func BlockType(t ValType) int64 { return int64(t) - 0x80 }

// Opens reports whether the instruction is closed by an End.
func (op Op) Opens() bool { return op == Block || op == Loop || op == If }

// shape is the layout of an instruction's immediates.
type shape byte

const (
	unsupported shape = iota
	bare
	oneIndex
	twoIndices
	signed
	labels
	oneByteList
	oneByte
	bytes16
	float32Bits
	float64Bits
	indicesAndLane
)

func (op Op) shape() shape {
	if op>>8 == prefixSIMD {
		return simdShape(byte(op))
	}
	switch op {
	case Unreachable, Nop, Else, End, Return, Drop, Select, RefIsNull:
		return bare
	case Block, Loop, If, I32Const, I64Const, RefNull:
		return signed
	case Br, BrIf, Call, LocalGet, LocalSet, LocalTee, GlobalGet, GlobalSet, TableGet, TableSet, MemorySize,
		MemoryGrow, RefFunc, DataDrop, MemoryFill, ElemDrop, TableGrow, TableSize, TableFill:
		return oneIndex
	case CallIndirect, MemoryInit, MemoryCopy, TableInit, TableCopy:
		return twoIndices
	case BrTable:
		return labels
	case SelectTyped:
		return oneByteList
	case F32Const:
		return float32Bits
	case F64Const:
		return float64Bits
	}
	switch {
	case op >= I32Load && op <= I64Store32:
		return twoIndices
	case op >= I32Eqz && op <= I64Extend32S, op >= prefixMisc<<8 && op < MemoryInit:
		return bare
	}
	return unsupported
}

func simdShape(sub byte) shape {
	switch {
	case sub <= 11, sub == 92, sub == 93:
		return twoIndices
	case sub <= 13:
		return bytes16
	case sub >= 21 && sub <= 34:
		return oneByte
	case sub >= 84 && sub <= 91:
		return indicesAndLane
	}
	return bare
}
