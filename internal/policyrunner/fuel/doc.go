// Package fuel bounds the work of a WebAssembly module by rewriting it to count its own instructions.
//
// A unit of fuel is about one instruction. Code pays in advance for the longest path to the next charge, so a
// module never does more work than it has paid for, and the count depends only on the module and its input.
//
// The module holds a small tank of fuel in a global. When that runs dry it calls the host, where a Tank decides
// whether it may go on. Native code cannot be preempted, so these refills are also what lets Go's scheduler and
// collector run during a long call.
package fuel
