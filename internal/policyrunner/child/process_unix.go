//go:build unix

package child

import (
	"syscall"
	"time"
)

// niceness gives a child a quarter of a core that it shares with a match. Much less would starve deploys.
const niceness = 5

// lowerPriority fails only for a thread that has ended, or one whose priority is lower already.
func lowerPriority(id int) { _ = syscall.Setpriority(syscall.PRIO_PROCESS, id, niceness) }

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// OpenNothing takes from a task the means to open any file, folder or socket. On Windows it does nothing.
func OpenNothing() error { return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{}) }
