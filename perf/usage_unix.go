//go:build unix

package main

import (
	"syscall"
	"time"
)

// cpuTime is the user and system time of all this process's threads.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail with these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
