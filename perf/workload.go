package main

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// measureFor is the least CPU time that our side of a comparison runs for.
const measureFor = 500 * time.Millisecond

type workload struct {
	manifest     *manifest.Manifest
	policy       policyrunner.Program
	observations [][]byte
	// The same for the baseline.
	policyFile, observationsFile string
}

func readWorkload(dir string) (*workload, error) {
	policyFile, observationsFile := filepath.Join(dir, "policy.js"), filepath.Join(dir, "observations.jsonl")
	manifestJSON, err1 := os.ReadFile(filepath.Join(dir, "manifest.json"))
	code, err2 := os.ReadFile(policyFile)
	lines, err3 := os.ReadFile(observationsFile)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	m, err := manifest.Parse(manifestJSON)
	if err != nil {
		return nil, err
	}
	policy, observations := policyrunner.Program{Runtime: "js", Code: code}, bytes.Split(bytes.TrimSpace(lines), []byte("\n"))
	return &workload{m, policy, observations, policyFile, observationsFile}, nil
}

// measure does with our sandbox what policy-baseline.mjs does. It also says how many ticks each instance ran.
func (w *workload) measure(engine *policyrunner.Engine, count int) (figures policyFigures, ticks int, err error) {
	memory, start := memoryKB(), cpuTime()
	instances := make([]*policyrunner.Instance, count)
	for i := range instances {
		if instances[i], err = engine.Load(w.manifest, w.policy, uint64(i)); err != nil {
			return figures, 0, err
		}
		defer instances[i].Close()
	}
	figures.StartCPUMs = (cpuTime() - start).Seconds() * 1e3 / float64(count)

	hash := fnv.New32a()
	if _, err := w.pass(instances, hash); err != nil {
		return figures, 0, err
	}
	figures.Hash = fmt.Sprintf("%x", hash.Sum32())

	var fuel int64
	for start = cpuTime(); cpuTime()-start < measureFor; ticks += len(w.observations) {
		used, err := w.pass(instances, nil)
		if err != nil {
			return figures, 0, err
		}
		fuel += used
	}
	figures.TicksPerCPUSecond = float64(ticks*count) / (cpuTime() - start).Seconds()
	figures.fuelPerTick = float64(fuel) / float64(ticks*count)
	figures.MemoryKB = (memoryKB() - memory) / float64(count)
	return figures, ticks, nil
}

// pass gives each observation to every instance in turn, and writes the last one's replies if asked to.
func (w *workload) pass(instances []*policyrunner.Instance, replies io.Writer) (fuel int64, err error) {
	for _, observation := range w.observations {
		var result policyrunner.Result
		for _, in := range instances {
			if result, err = in.Think(observation, nil); err != nil {
				return 0, err
			}
			fuel += result.Fuel
		}
		if replies != nil {
			fmt.Fprintf(replies, "[%s]", bytes.Join(result.Intents, []byte(",")))
		}
	}
	return fuel, nil
}
