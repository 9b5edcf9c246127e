package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/seatline/seatline/internal/policyrunner"
)

// fuelCmd shows whether FuelPerMs is still enough, on scripts that each lean on one part of the engine.
type fuelCmd struct {
	Rounds int `default:"1" help:"How often to run both sides. The round with the median ratio is shown."`
}

func (c *fuelCmd) Run(ctx context.Context, dir baselines) error {
	var scripts map[string]string
	data, err := os.ReadFile(dir.path("fuel-scripts.json"))
	if err == nil {
		err = json.Unmarshal(data, &scripts)
	}
	if err != nil {
		return err
	}
	w, err := readWorkload(dir.path("chase"))
	if err != nil {
		return err
	}
	temp, err := os.MkdirTemp("", "seatline-perf-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	sides, err := openSides(ctx, dir, c.Rounds)
	if err != nil {
		return err
	}
	defer sides.engine.Close()

	fmt.Printf("%-14s %7s %21s %16s\n", "script", "ratio", "fuel per baseline ms", "fuel per our ms")
	var most float64
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		w.policyFile, w.policy.Code = filepath.Join(temp, "policy.js"), []byte("function think(obs) { "+scripts[name]+" return []; }")
		if err := os.WriteFile(w.policyFile, w.policy.Code, 0o600); err != nil {
			return err
		}
		r, err := sides.compare(ctx, w, 1)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		most = max(most, r.fuelPerMs(r.baseline))
		fmt.Printf("%-14s %6.2fx %19.1f M %14.1f M\n", name, r.ratio(), r.fuelPerMs(r.baseline)/1e6, r.fuelPerMs(r.ours)/1e6)
	}
	fmt.Printf("\nOne msPerCall buys %d M fuel, %.1f times the most that the baseline gets through in a millisecond.\n",
		policyrunner.FuelPerMs/1_000_000, policyrunner.FuelPerMs/most)
	return nil
}
