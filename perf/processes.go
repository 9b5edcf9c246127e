package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/prometheus/procfs"
)

// cpuByProgram is the CPU seconds of this process's descendants, by program. It needs Linux.
type cpuByProgram map[string]float64

func descendantsCPU() (cpuByProgram, error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return nil, err
	}
	stats := map[int]procfs.ProcStat{}
	for _, p := range all {
		if stat, err := p.Stat(); err == nil { // it may have ended since
			stats[p.PID] = stat
		}
	}
	used := cpuByProgram{}
	for _, stat := range stats {
		for parent := stat.PPID; parent != 0; parent = stats[parent].PPID {
			if parent == os.Getpid() {
				used[stat.Comm] += stat.CPUTime()
			}
		}
	}
	return used, nil
}

// measureCPU returns what the descendants used while fn ran.
func measureCPU(fn func() error) (cpuByProgram, error) {
	before, err := descendantsCPU()
	if err == nil {
		err = fn()
	}
	if err != nil {
		return nil, err
	}
	after, err := descendantsCPU()
	for program := range after {
		after[program] -= before[program]
	}
	return after, err
}

func (c cpuByProgram) total() (seconds float64) {
	for _, used := range c {
		seconds += used
	}
	return seconds
}

// per describes the cost of one of n operations.
func (c cpuByProgram) per(n int) string {
	var parts []string
	for _, program := range slices.Sorted(maps.Keys(c)) {
		if c[program] > 0 {
			parts = append(parts, fmt.Sprintf("%s %.0f", program, c[program]*1e6/float64(n)))
		}
	}
	return fmt.Sprintf("%.0f µs of CPU (%s)", c.total()*1e6/float64(n), strings.Join(parts, ", "))
}
