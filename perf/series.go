package main

import (
	"context"
	"fmt"
	"time"

	"github.com/seatline/seatline/examples/tag"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

const tagTicks = 1200

type seriesCmd struct {
	Matches int    `default:"1000" help:"How many matches of Tag, each of 1,200 ticks."`
	Starter string `default:"simple" enum:"simple,planner" help:"The starter that plays both sides."`
}

func (c *seriesCmd) Run(ctx context.Context, dir baselines) error {
	d, err := deploy(ctx, game.WebSocket, "--pools", "batch")
	if err != nil {
		return err
	}
	defer d.stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	published, err := d.Publish(ctx, tag.Manifest)
	if err != nil {
		return err
	}
	simulator := game.SimulatorConfig{Game: published.GetId(), Version: published.GetPromotedVersion(), Capacity: 64}
	if _, err := d.Simulators.TakeJobs(ctx, &pb.TakeJobsRequest{Game: simulator.Game, Version: simulator.Version}); err != nil {
		return err
	}
	go func() { _ = d.Simulate(ctx, simulator, tag.Definition) }() // without it, the series never ends

	began, own := time.Now(), cpuTime()
	cpu, err := measureCPU(func() error { return c.play(ctx, d) })
	if err != nil {
		return err
	}
	wall, seatTicks := time.Since(began), c.Matches*tagTicks*2
	cpu["game"] = (cpuTime() - own).Seconds()
	fmt.Printf("%d matches in %.1f s. Each seat-tick: %s\n", c.Matches, wall.Seconds(), cpu.per(seatTicks))

	sides, err := openSides(ctx, dir, 3)
	if err != nil {
		return err
	}
	defer sides.engine.Close()
	chase, err := readWorkload(dir.path("chase"))
	if err != nil {
		return err
	}
	round, err := sides.compare(ctx, chase, 100)
	ours := float64(seatTicks) / cpu.total()
	fmt.Printf("seat-ticks per CPU-second: %.0f; the baseline on chase: %.0f; %.2fx\n", ours, round.baseline.TicksPerCPUSecond, ours/round.baseline.TicksPerCPUSecond)
	return err
}

func (c *seriesCmd) play(ctx context.Context, d *deployment) error {
	policies := fmt.Sprintf(`"policies": {"player": {"from": "tag-strategy/%s.js"}}`, c.Starter)
	created, err := d.Series.CreateSeries(ctx, &pb.CreateSeriesRequest{Spec: fmt.Sprintf(`{"name": "perf", "game": "tag", "track": "bots",
		"entrants": [{"name": "a", %s}, {"name": "b", %[1]s}], "permutations": "none",
		"scenarios": [{"name": "whole", "seedRange": {"from": 1, "count": %d}, "maxTicks": %d}]}`, policies, c.Matches, tagTicks)})
	for now := created.GetSeries(); err == nil && int(now.GetPlayed()) < c.Matches; {
		if now.GetFailed() > 0 {
			return fmt.Errorf("%d trials failed", now.GetFailed())
		}
		var got *pb.GetSeriesResponse
		if err = pause(ctx, 200*time.Millisecond); err == nil {
			got, err = d.Series.GetSeries(ctx, &pb.GetSeriesRequest{Series: now.GetId()})
			now = got.GetSeries()
		}
	}
	return err
}
