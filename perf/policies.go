package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/seatline/seatline/internal/policyrunner"
)

type policiesCmd struct {
	Workloads []string `default:"chase,rts,bfs" help:"Folders with a manifest.json, a policy.js and an observations.jsonl."`
	Instances []int    `default:"100,1" help:"How many instances take turns."`
	Rounds    int      `default:"3" help:"How often to run both sides. The round with the median ratio is shown."`
}

// policyFigures is what policy-baseline.mjs prints, and what we measure in the same way.
type policyFigures struct {
	TicksPerCPUSecond float64 `json:"ticksPerCpuSecond"`
	MemoryKB          float64 `json:"rssKbPerInstance"`
	StartCPUMs        float64 `json:"startCpuMsPerInstance"`
	Hash              string  `json:"hash"`
	fuelPerTick       float64
}

type policyRound struct{ ours, baseline policyFigures }

func (r policyRound) ratio() float64 { return r.ours.TicksPerCPUSecond / r.baseline.TicksPerCPUSecond }

func (c *policiesCmd) Validate() error {
	if c.Rounds < 1 || slices.ContainsFunc(c.Instances, func(n int) bool { return n < 1 }) {
		return errors.New("--rounds and --instances must be at least 1")
	}
	return nil
}

func (c *policiesCmd) Run(ctx context.Context, dir baselines) error {
	if err := dir.install(ctx); err != nil {
		return err
	}
	engine, err := policyrunner.Open(ctx, policyrunner.Config{})
	if err != nil {
		return err
	}
	defer engine.Close()
	for _, instances := range c.Instances {
		fmt.Printf("\ninstances: %d; each pair is ours / the baseline's\n%-10s %19s %7s %15s %15s %21s\n", instances,
			"workload", "ticks per CPU-s", "ratio", "KB each", "start, CPU ms", "fuel per baseline ms")
		product := 1.0
		for _, name := range c.Workloads {
			r, err := c.compare(ctx, dir, engine, name, instances)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			product *= r.ratio()
			fmt.Printf("%-10s %10.0f / %6.0f %6.2fx %7.0f / %5.0f %7.2f / %5.1f %19.1f M\n", name,
				r.ours.TicksPerCPUSecond, r.baseline.TicksPerCPUSecond, r.ratio(), r.ours.MemoryKB, r.baseline.MemoryKB,
				r.ours.StartCPUMs, r.baseline.StartCPUMs, r.ours.fuelPerTick*r.baseline.TicksPerCPUSecond/1e9)
		}
		fmt.Printf("%-30s %6.2fx\n", "geometric mean", math.Pow(product, 1/float64(len(c.Workloads))))
	}
	fmt.Println("\nBoth sides gave the same replies.")
	return nil
}

// compare runs the two sides in turn, because a machine's speed drifts.
func (c *policiesCmd) compare(ctx context.Context, dir baselines, engine *policyrunner.Engine, name string, instances int) (policyRound, error) {
	w, err := readWorkload(dir.path(name))
	if err != nil {
		return policyRound{}, err
	}
	rounds := make([]policyRound, c.Rounds)
	for i := range rounds {
		r := &rounds[i]
		var ticks int
		if r.ours, ticks, err = w.measure(engine, instances); err != nil {
			return *r, err
		}
		if err := dir.node(ctx, &r.baseline, "policy-baseline.mjs", filepath.Join(name, "policy.js"),
			filepath.Join(name, "observations.jsonl"), strconv.Itoa(instances), strconv.Itoa(ticks)); err != nil {
			return *r, err
		}
		if r.ours.Hash != r.baseline.Hash {
			return *r, fmt.Errorf("the replies differ: our hash is %s and the baseline's %s", r.ours.Hash, r.baseline.Hash)
		}
	}
	slices.SortFunc(rounds, func(a, b policyRound) int { return cmp.Compare(a.ratio(), b.ratio()) })
	return rounds[(len(rounds)-1)/2], nil
}
