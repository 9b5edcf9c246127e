package main

import (
	"context"
	"fmt"
	"math"
)

type policiesCmd struct {
	Workloads []string `default:"chase,rts,bfs" help:"Folders with a manifest.json, a policy.js and an observations.jsonl."`
	Instances []int    `default:"100,1" help:"How many instances take turns."`
	Rounds    int      `default:"3" help:"How often to run both sides. The round with the median ratio is shown."`
}

func (c *policiesCmd) Run(ctx context.Context, dir baselines) error {
	sides, err := openSides(ctx, dir, c.Rounds)
	if err != nil {
		return err
	}
	defer sides.engine.Close()
	for _, instances := range c.Instances {
		fmt.Printf("\ninstances: %d; each pair is ours / the baseline's\n%-10s %19s %7s %15s %15s %21s\n", instances,
			"workload", "ticks per CPU-s", "ratio", "KB each", "start, CPU ms", "fuel per baseline ms")
		product := 1.0
		for _, name := range c.Workloads {
			w, err := readWorkload(dir.path(name))
			if err != nil {
				return err
			}
			r, err := sides.compare(ctx, w, instances)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			product *= r.ratio()
			fmt.Printf("%-10s %10.0f / %6.0f %6.2fx %7.0f / %5.0f %7.2f / %5.1f %19.1f M\n", name,
				r.ours.TicksPerCPUSecond, r.baseline.TicksPerCPUSecond, r.ratio(), r.ours.MemoryKB, r.baseline.MemoryKB,
				r.ours.StartCPUMs, r.baseline.StartCPUMs, r.fuelPerMs(r.baseline)/1e6)
		}
		fmt.Printf("%-30s %6.2fx\n", "geometric mean", math.Pow(product, 1/float64(len(c.Workloads))))
	}
	fmt.Println("\nBoth sides gave the same replies.")
	return nil
}
