package main

import (
	"os"

	"github.com/prometheus/procfs"
)

// memoryMB is a process's proportional set size: a page that it maps many times counts once.
func memoryMB(p *os.Process) (float64, error) {
	proc, err := procfs.NewProc(p.Pid)
	if err != nil {
		return 0, err
	}
	rollup, err := proc.ProcSMapsRollup()
	return float64(rollup.Pss) / (1 << 20), err
}
