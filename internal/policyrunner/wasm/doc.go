// Package wasm reads and writes WebAssembly 2.0 modules, so that they can be rewritten before they are compiled.
//
// Decode is safe on hostile input: it takes time and memory in proportion to the input, and it checks nesting,
// branch depths and the indices of types, functions, globals and locals. A rewrite can therefore append its own
// without the original code being able to name them. Type checking is left to the compiler.
// Threads, exceptions, tail calls and GC types are refused.
package wasm
