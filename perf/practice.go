package main

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/seatline/seatline/examples/colony"
	"github.com/seatline/seatline/examples/tag"
	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/sdk/go/game"
)

type practiceCmd struct {
	Runs    int    `default:"7" help:"How many seeds for each row. The median is shown."`
	Carrier string `default:"websocket" enum:"websocket,grpc,unary" help:"The carrier of Tag's simulator."`
}

func (c *practiceCmd) Run(ctx context.Context, dir baselines) error {
	d, err := deploy(ctx, game.Carrier(c.Carrier))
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
	go func() { // without it, the rows fail
		_ = d.Simulate(ctx, game.SimulatorConfig{Game: published.GetId(), Version: published.GetPromotedVersion(), Capacity: 2}, tag.Definition)
	}()
	folder, err := gamefolder.Read(colony.Folder)
	if err == nil {
		err = d.host(ctx, folder.Manifest.JSON, folder.Module)
	}
	if err != nil {
		return err
	}
	chase, err := readWorkload(dir.path("chase"))
	if err == nil {
		_, err = d.publishWorkload(ctx, chase, 20)
	}
	if err != nil {
		return err
	}

	planner, steward := object{"from": "tag-strategy/planner.js", "role": "player"}, object{"from": "colony-strategy/steward.js", "role": "steward"}
	tagRun := func(ticks int) object {
		return object{"opponent": "hard", "ticks": ticks, "options": object{"ticks": ticks}, "role": "player", "artifact": object{"from": planner["from"]}}
	}
	chaseRun := func(ticks int) object {
		return object{"opponent": "easy", "ticks": ticks, "artifact": object{"runtime": "js", "code": string(chase.policy.Code)}}
	}
	for i, row := range []struct {
		name, game, tool string
		args             object
	}{
		{"Tag, studio-run: deploy a starter", "tag", "policy_deploy", planner},
		{"Tag, studio-run: practice", "tag", "practice_run", tagRun(3000)},
		{"Tag, studio-run: practice", "tag", "practice_run", tagRun(30_000)},
		{"Colony, hosted: deploy a starter", "colony", "policy_deploy", steward},
		{"Colony, hosted: practice", "colony", "practice_run", object{"opponent": "hard", "ticks": 1000, "role": "steward", "artifact": object{"from": steward["from"]}}},
		{"chase, hosted: practice", "chase", "practice_run", chaseRun(3000)},
		{"chase, hosted: practice", "chase", "practice_run", chaseRun(30_000)},
	} {
		player, err := d.commander(ctx, row.game, fmt.Sprint("player ", i))
		if err != nil {
			return err
		}
		var times durations
		var result object
		for seed := range c.Runs {
			args := maps.Clone(row.args)
			if row.tool == "practice_run" {
				args["seed"] = seed
			}
			var took time.Duration
			if result, took, err = player.timed(ctx, row.tool, args); err != nil {
				return fmt.Errorf("%s: %w", row.name, err)
			}
			times.add(took)
		}
		if ticks, played := result["ticks"]; played {
			row.name += fmt.Sprintf(", %v ticks", ticks)
		}
		got := times.take()
		fmt.Printf("%-44s %7.0f ms, %7.0f at worst\n", row.name, got.ms(0.5), got.ms(1))
	}
	return nil
}
