package main

import (
	"context"
	"fmt"
	"time"

	"github.com/seatline/seatline/sdk/go/game"
)

type liveCmd struct {
	Workload string        `default:"chase" help:"The workload that the matches play."`
	Matches  int           `default:"50" help:"How many matches, each with two policies."`
	Hz       int           `default:"20" help:"How often each policy thinks."`
	Practice int           `help:"How many endless hosted practice runs to ask for meanwhile."`
	Carrier  string        `default:"websocket" enum:"websocket,grpc,unary" help:"The link's carrier."`
	For      time.Duration `default:"15s" help:"How long to measure."`
}

func (c *liveCmd) Run(ctx context.Context, dir baselines) error {
	w, err := readWorkload(dir.path(c.Workload))
	if err != nil {
		return err
	}
	d, err := deploy(ctx, game.Carrier(c.Carrier))
	if err != nil {
		return err
	}
	defer d.stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	seat, err := d.publishWorkload(ctx, w, c.Hz)
	if err != nil {
		return err
	}
	var delays durations
	for range c.Matches {
		if _, err := d.play(ctx, w, seat, &delays); err != nil {
			return err
		}
	}
	for i := range c.Practice {
		player, err := d.commander(ctx, w.manifest.ID, fmt.Sprint("player ", i))
		if err != nil {
			return err
		}
		go func() {
			args := object{"opponent": "easy", "ticks": 10_000_000, "artifact": object{"runtime": "js", "code": string(w.policy.Code)}}
			if result, err := player.call(ctx, "practice_run", args); result["running"] != true {
				cancel(fmt.Errorf("a practice run ended early: %v %w", result, err))
			}
		}()
	}
	if err := pause(ctx, 4*time.Second); err != nil {
		return err
	}

	delays.take()
	cpu, err := measureCPU(func() error { return pause(ctx, c.For) })
	if err != nil {
		return err
	}
	got := delays.take()
	memory, err := memoryMB(d.worker)
	fmt.Printf("%d policies at %d Hz on %s, beside %d practice runs\n", 2*c.Matches, c.Hz, c.Carrier, c.Practice)
	fmt.Printf("answered: %.1f%% of seat-ticks\n", 100*float64(len(got))/(float64(2*c.Matches*c.Hz)*c.For.Seconds()))
	fmt.Printf("frame to command: %.1f ms at the median, %.1f ms at p99, %.1f ms at worst\n", got.ms(0.5), got.ms(0.99), got.ms(1))
	fmt.Printf("each seat-tick: %s\nthe worker's memory: %.0f MB\n", cpu.per(len(got)), memory)
	return err
}
