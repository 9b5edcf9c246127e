// Package wat assembles functions written in a subset of the WebAssembly text format into a decoded module.
//
// It exists for the code that we add to the JavaScript engine, and is not meant for strangers' input.
// The subset is folded, scalar instructions with named functions, locals and labels, plus one extension:
// (const $name 12) names a number, which can then stand for any constant, offset or index.
package wat
