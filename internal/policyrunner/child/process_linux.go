package child

import (
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// executable is the running code even after its file has been replaced or removed.
func executable() (string, error) { return "/proc/self/exe", nil }

func confine(memory uint64) error {
	// Priority belongs to each thread, and a new one inherits it.
	threads, err := os.ReadDir("/proc/self/task")
	if err != nil {
		return err
	}
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			lowerPriority(id)
		}
	}
	// If the machine runs short, the kernel should kill this process and not the worker. Not every kernel allows it.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)

	// The runtime has reserved far more address space than it uses, so the limit is on growth.
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return err
	}
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit); err != nil {
		return err
	}
	most := min(limit.Cur, pages*uint64(os.Getpagesize())+memory)
	return syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: most, Max: most})
}
