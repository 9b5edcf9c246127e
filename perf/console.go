package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

type consoleCmd struct {
	Matches    int           `default:"100000" help:"How many finished matches the tenant has."`
	Commanders int           `default:"10000" help:"How many commanders it has."`
	Lines      int           `default:"1000000" help:"How many trace lines one of the matches has."`
	Samples    int           `default:"20" help:"How many times each page is asked for."`
	Live       int           `default:"4" help:"How many matches are live meanwhile, each with two policies at 20 Hz. 1 to 15."`
	For        time.Duration `default:"16s" help:"How long the live matches are measured with the console open, and how long with it closed."`
}

func (c *consoleCmd) Validate() error {
	if min(c.Matches, c.Commanders, c.Lines, c.Samples, c.Live) < 1 || c.Live > 15 {
		return errors.New("each count must be 1 or more, and --live 15 at most, since an operator can follow 16 pages")
	}
	return nil
}

func (c *consoleCmd) Run(ctx context.Context, dir baselines) error {
	w, err := readWorkload(dir.path("chase"))
	if err != nil {
		return err
	}
	if err := os.Setenv("SEATLINE_CONSOLE_URL", "http://"+consoleHost); err != nil { // for the api to inherit
		return err
	}
	d, err := deploy(ctx, game.WebSocket)
	if err != nil {
		return err
	}
	defer d.stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	seat, err := d.publishWorkload(ctx, w, 20)
	if err != nil {
		return err
	}
	long, err := c.fill(ctx, d, w, seat)
	if err != nil {
		return fmt.Errorf("fill the tenant: %w", err)
	}
	op, err := d.operator(ctx, w.manifest.ID)
	if err != nil {
		return err
	}
	var delays durations
	watched := []string{"overview"}
	for range c.Live {
		match, err := d.play(ctx, w, seat, &delays)
		if err != nil {
			return err
		}
		watched = append(watched, "sessions/"+match.ID())
	}
	if err := c.compare(ctx, op, watched, &delays); err != nil {
		return err
	}

	fmt.Printf("\n%d finished matches, %d commanders, and LONG, a match of %d lines\n", c.Matches, c.Commanders, c.Lines)
	pages := []string{"overview"}
	for _, query := range []string{"", "?refused=1", "?kind=seat", "?side=blue&source=agent", fmt.Sprint("?tick=", c.Lines/4), fmt.Sprint("?line=", c.Lines/2)} {
		pages = append(pages, "sessions/"+long+query)
	}
	return op.crawl(ctx, pages, long, c.Samples)
}

// compare takes turns between a closed console and an open one, so that a change in the machine's load falls on both.
func (c *consoleCmd) compare(ctx context.Context, op *operator, watched []string, delays *durations) error {
	const rounds = 4
	if err := pause(ctx, 3*time.Second); err != nil {
		return err
	}
	var samples [2]durations
	used := [2]cpuByProgram{{}, {}}
	for turn := range 2 * rounds {
		open := turn % 2
		delays.take()
		cpu, err := measureCPU(func() error { return op.watch(ctx, watched[:open*len(watched)], c.For/rounds) })
		if err != nil {
			return err
		}
		samples[open].samples = append(samples[open].samples, delays.take()...)
		for program, seconds := range cpu {
			used[open][program] += seconds
		}
	}
	fmt.Printf("%d live matches; an open console follows the overview and each one's trace\n", c.Live)
	for open, name := range []string{"closed", "open"} {
		got := samples[open].take()
		fmt.Printf("%-6s frame to command: %.1f ms at the median, %.1f ms at p99; each seat-tick: %s\n", name, got.ms(0.5), got.ms(0.99), used[open].per(len(got)))
	}
	return nil
}

// finishOne plays a short match to its end, for the rest to be copied from.
func finishOne(ctx context.Context, d *deployment, w *workload, seat *pb.Assignment) (string, error) {
	var delays durations
	match, err := d.play(ctx, w, seat, &delays)
	for tries := 0; err == nil && len(delays.take()) == 0; tries++ {
		if err = pause(ctx, 500*time.Millisecond); tries == 120 {
			err = fmt.Errorf("no policy has acted in %s", match.ID())
		}
	}
	if err == nil {
		_, err = d.Matches.EndMatch(ctx, &pb.EndMatchRequest{Match: match.ID(), Draw: true})
	}
	if err != nil {
		return "", err
	}
	select {
	case <-match.Done():
		return match.ID(), nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
