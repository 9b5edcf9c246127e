package main

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// callEvery keeps each agent just within its rate limit.
const callEvery = 110 * time.Millisecond

type observeCmd struct {
	Matches int           `default:"50" help:"How many matches, each with two agents."`
	For     time.Duration `default:"10s" help:"How long to measure each side."`
}

func (c *observeCmd) Run(ctx context.Context, dir baselines) error {
	w, err := readWorkload(dir.path("bfs"))
	if err == nil {
		err = dir.install(ctx)
	}
	if err != nil {
		return err
	}
	d, err := deploy(ctx, game.WebSocket)
	if err != nil {
		return err
	}
	defer d.stop()
	playing, leave := context.WithCancel(ctx)
	defer leave()
	if _, err := d.Publish(ctx, w.manifest.JSON); err != nil {
		return err
	}
	var ours, theirs []*agent
	for range c.Matches {
		match, err := d.play(playing, w, &pb.Assignment{Kind: "agent"}, nil)
		if err != nil {
			return err
		}
		for _, seat := range match.Created().GetSeatTokens() {
			ours = append(ours, &agent{url: match.Created().GetMatch().GetMcpUrl(), token: seat.GetToken()})
		}
	}
	cpu, calls, err := c.measure(ctx, ours)
	if err != nil {
		return err
	}
	leave()
	fmt.Printf("game_observe: %s\n", cpu.per(calls))

	port := freePort()
	if _, err := d.start("node", dir.path("mcp-baseline.mjs"), port); err != nil {
		return err
	}
	if err := pause(ctx, 2*time.Second); err != nil {
		return err
	}
	for range ours {
		a := &agent{url: "http://" + net.JoinHostPort("127.0.0.1", port)}
		hello := object{"protocolVersion": "2025-11-25", "capabilities": object{}, "clientInfo": object{"name": "perf", "version": "1"}}
		if _, err := a.send(ctx, "initialize", hello); err != nil {
			return err
		}
		theirs = append(theirs, a)
	}
	all, baselineCalls, err := c.measure(ctx, theirs)
	baseline := cpuByProgram{"node": all["node"]}
	fmt.Printf("the baseline: %s\nratio: %.2fx\n", baseline.per(baselineCalls), baseline.total()/float64(baselineCalls)/(cpu.total()/float64(calls)))
	return err
}

// measure warms a side up, then counts its calls and the CPU time that they take.
func (c *observeCmd) measure(ctx context.Context, agents []*agent) (cpuByProgram, int, error) {
	var calls atomic.Int64
	load := func(d time.Duration) error {
		var group errgroup.Group
		until := time.Now().Add(d)
		for i, a := range agents {
			group.Go(func() (err error) {
				err = pause(ctx, callEvery*time.Duration(i)/time.Duration(len(agents)))
				for err == nil && time.Now().Before(until) {
					if _, err = a.call(ctx, "game_observe", object{}); err == nil {
						calls.Add(1)
						err = pause(ctx, callEvery)
					}
				}
				return err
			})
		}
		return group.Wait()
	}
	if err := load(4 * time.Second); err != nil {
		return nil, 0, err
	}
	calls.Store(0)
	cpu, err := measureCPU(func() error { return load(c.For) })
	return cpu, int(calls.Load()), err
}
