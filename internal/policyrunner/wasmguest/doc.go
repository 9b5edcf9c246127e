// Package wasmguest runs a stranger's WebAssembly module, and passes bytes in and out of it.
//
// A guest exports "memory", "alloc" and the functions that a Spec names, and may import only env.log. For each
// call the host asks alloc for room, writes the input there and hands it over. The host frees nothing.
//
// Nothing that the guest wrote is parsed or compiled in this process. A capped child checks the module, rewrites
// it to count fuel and stack and to make every NaN the same, and leaves native code in a cache folder, from which
// the Engine loads it. Results, errors and fuel therefore depend on the module and its inputs alone.
//
// A call that traps or runs out of fuel, stack or memory kills its instance, whose memory may be half written.
// An *Error is the guest's fault; any other error is ours.
package wasmguest
