// Package child runs work that fuel cannot meter, such as bundling or compiling a stranger's code, in a process
// that can be killed: this same executable, started again with an empty environment and at low priority.
//
// The child watches its own memory and processor time every few milliseconds, and ends itself at either limit.
// Behind that stands a limit that no single allocation can pass: on Linux the address space may grow by one and
// a half times the memory limit, and on Windows a job object holds committed memory to the same. macOS enforces
// neither, so there the watch is the only cap. The parent kills a child at its deadline, and a child ends when
// its standard input closes, so none outlives its parent.
//
// Processor time, not the clock, decides that a task took too long, so a busy machine is never the input's fault.
//
// A child bounds what trusted code can be made to spend. It is no sandbox: a task never runs its input.
package child
