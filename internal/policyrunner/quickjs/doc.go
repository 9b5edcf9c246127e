// Package quickjs runs the QuickJS JavaScript engine, compiled to WebAssembly, on wazero.
//
// Open patches and meters one exact build of the engine, compiles it, boots it once and keeps an image of its
// memory. Each VM is a module instance started from that image: it shares nothing writable with any other, and
// the only way out of it is the few imports in host.go.
//
// The patches add one entry point (enter.wat), the reader for an Encoder's values (read.wat), an allocator that
// counts real sizes (malloc.wat), and quicker ways through common opcodes and calls (run*.wat, frame.wat,
// shapes.wat). They run inside the sandbox, so a mistake in them can harm only the VM that meets it.
//
// The patches use the build's function numbers and structure offsets, which patches/layout.wat lists. They hold for the
// file whose SHA-256 is in file.go, and for no other.
//
// A VM that runs past its budget is first interrupted, which QuickJS survives. If it runs on, fills its memory or
// traps, it is stopped for good: Err says why, and every later operation gives Exception.
package quickjs
