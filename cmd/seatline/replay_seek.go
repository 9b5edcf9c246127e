package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

type replaySeekCmd struct {
	replaySource
	Tick *int64 `placeholder:"N" help:"The tick to show, with its intents applied (the last)."`
	Side string `xor:"shown" placeholder:"TEAM" help:"Print this side's view, and not the observer's."`
	Seat string `xor:"shown" placeholder:"TEAM/ROLE" help:"Print this seat's observation."`
}

func (c *replaySeekCmd) Run(ctx context.Context, command *kong.Context) error {
	opened, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer opened.close()
	rebuilt, err := game.Seek(ctx, opened.release, opened.replay, *cmp.Or(c.Tick, &opened.replay.Ticks))
	if err != nil {
		return err
	}
	shown, err := c.render(opened, rebuilt.Adapter)
	if err != nil {
		return err
	}
	text, err := json.Marshal(shown, json.Deterministic(true), jsontext.WithIndent("  "))
	if err == nil {
		_, err = fmt.Fprintf(command.Stdout, "%s\n", text)
	}
	return err
}

func (c *replaySeekCmd) render(opened *openReplay, adapter game.Adapter) (_ any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game's code failed: %v", cause)
		}
	}()
	teams, roles := opened.replay.Teams, opened.manifest.Roles
	viewer, hasViews := adapter.(game.Viewer)
	observer, hasObserver := adapter.(game.Observer)
	team, role, _ := strings.Cut(c.Seat, "/")
	switch {
	case c.Seat != "" && (!slices.Contains(teams, team) || !roles.Has(role)):
		return nil, fmt.Errorf("--seat must be TEAM/ROLE, of the teams %s and the roles %s", strings.Join(teams, ", "), strings.Join(roles.Values, ", "))
	case c.Seat != "":
		detail, _ := opened.manifest.Detail(role, nil)
		return adapter.Observe(game.Seat{Team: team, Role: role}, -1, detail), nil
	case c.Side != "" && !slices.Contains(teams, c.Side):
		return nil, fmt.Errorf("--side must be one of %s", strings.Join(teams, ", "))
	case c.Side != "" && hasViews:
		return viewer.View(c.Side), nil
	case c.Side != "":
		return nil, errors.New("the game has no view of a side; ask for an observation with --seat")
	case !hasObserver:
		return nil, errors.New("the game has no observer's view; ask for --side or --seat")
	}
	return observer.ObserverView(), nil
}
