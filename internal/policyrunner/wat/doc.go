// Package wat assembles functions, written in a dialect of the WebAssembly text format, into a decoded module.
// It exists for the code that we add to the JavaScript engine, and is not meant for strangers' input.
//
// The dialect has folded, scalar instructions with named functions, locals and labels, and these extensions:
//
//	(const $name 12)                 names a number, for use as a constant, offset or index
//	(i32.add $x 4)                   a bare local is read, and a bare number is an i32.const
//	(macro name (%a %b) body...)     makes (name x y) stand for the body with x and y put in
//	(switch index (case 1 2 body...) ...)
//	                                 a br_table; an index with no case, and a case that ends, go on after it
package wat
