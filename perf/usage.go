package main

import (
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
)

var proportionalSetSize = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

// memoryKB is the memory that this process holds, with a page that is mapped many times counted once.
// Without /proc, policies live on Go's heap, so that is what it reads.
func memoryKB() float64 {
	debug.FreeOSMemory()
	rollup, _ := os.ReadFile("/proc/self/smaps_rollup")
	if match := proportionalSetSize.FindSubmatch(rollup); match != nil {
		kb, _ := strconv.ParseFloat(string(match[1]), 64)
		return kb
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapInuse) / 1024
}
