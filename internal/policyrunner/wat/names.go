package wat

import (
	"strings"

	"github.com/seatline/seatline/internal/policyrunner/wasm"
)

var valTypes = map[string]wasm.ValType{"i32": wasm.I32, "i64": wasm.I64, "f32": wasm.F32, "f64": wasm.F64}

const (
	intCompare   = "eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u"
	floatCompare = "eq ne lt gt le ge"
	intMath      = "clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr"
	floatMath    = "abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign"
)

// Each run lists instructions whose opcodes are consecutive.
var runs = []struct {
	first         wasm.Op
	prefix, names string
}{
	{wasm.Unreachable, "", "unreachable nop block loop if"},
	{wasm.Br, "", "br br_if"},
	{wasm.Return, "", "return call call_indirect"},
	{wasm.Drop, "", "drop select"},
	{wasm.LocalGet, "", "local.get local.set local.tee global.get global.set"},
	{wasm.I32Load, "", `i32.load i64.load f32.load f64.load i32.load8_s i32.load8_u i32.load16_s i32.load16_u
		i64.load8_s i64.load8_u i64.load16_s i64.load16_u i64.load32_s i64.load32_u
		i32.store i64.store f32.store f64.store i32.store8 i32.store16 i64.store8 i64.store16 i64.store32
		memory.size memory.grow i32.const i64.const f32.const f64.const`},
	{0x45, "i32.", intCompare},
	{0x50, "i64.", intCompare},
	{0x5b, "f32.", floatCompare},
	{0x61, "f64.", floatCompare},
	{0x67, "i32.", intMath},
	{0x79, "i64.", intMath},
	{0x8b, "f32.", floatMath},
	{0x99, "f64.", floatMath},
	{0xa7, "i32.", "wrap_i64 trunc_f32_s trunc_f32_u trunc_f64_s trunc_f64_u"},
	{0xac, "i64.", "extend_i32_s extend_i32_u trunc_f32_s trunc_f32_u trunc_f64_s trunc_f64_u"},
	{0xb7, "f64.", "convert_i32_s convert_i32_u convert_i64_s convert_i64_u promote_f32"},
	{0xbc, "", "i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64"},
	{0xc0, "", "i32.extend8_s i32.extend16_s i64.extend8_s i64.extend16_s i64.extend32_s"},
	{0xfc02, "i32.", "trunc_sat_f64_s trunc_sat_f64_u"},
	{wasm.MemoryInit, "memory.", "init"},
	{wasm.MemoryCopy, "memory.", "copy fill"},
}

var opcodes = func() map[string]wasm.Op {
	ops := map[string]wasm.Op{}
	for _, run := range runs {
		for i, name := range strings.Fields(run.names) {
			ops[run.prefix+name] = run.first + wasm.Op(i)
		}
	}
	return ops
}()
