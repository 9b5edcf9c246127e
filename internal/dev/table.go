package dev

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/seatline/seatline/examples/table"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/sdk/go/game"
)

// startTable plays an example with turns.
func startTable(example table.Game) func(context.Context, stage) (demo, error) {
	return func(ctx context.Context, on stage) (demo, error) {
		host, err := table.Open(ctx, on.client, example, on.log)
		if err != nil {
			return demo{}, err
		}
		pageURL, err := on.serveStatus(host.Handler())
		if err != nil {
			return demo{}, err
		}
		on.parts.start(host.Run)
		info := Info{MCPURL: host.Commander.GetMcpUrl(), WatchURL: pageURL, Game: host.ID, Title: host.Title}
		return demo{info, host.Commander.GetId(), host.Ready()}, nil
	}
}

// checkTable finds a mistake in an example's flags without waiting for the database.
func checkTable(example table.Game) error {
	m, err := manifest.Parse(example.Manifest)
	if err != nil {
		return err
	}
	setup := game.Setup{Teams: example.Match.GetTeams(), Options: []byte(cmp.Or(example.Match.GetOptions(), "{}"))}
	if _, violation := m.MatchOptions.Clean(nil, setup.Options); violation != nil {
		return fmt.Errorf("--options does not fit the manifest: %w", violation)
	}
	_, err = example.Definition.New(setup)
	return errors.Join(err, declared("--bots", example.Bots, m.Opponents))
}
