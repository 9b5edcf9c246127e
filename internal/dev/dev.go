// Package dev runs the whole service and a game in one process, for `seatline dev`.
package dev

import (
	"context"
	"log/slog"
	"net/netip"

	"github.com/seatline/seatline/examples/table"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/web/console"
)

// Config says where to listen and where to keep data.
type Config struct {
	Listen, Data string
	// Folder or Table, if set, is played in place of Tag.
	Folder *Folder
	Table  *table.Game
	// Egress holds the networks that studios' and clients' URLs may reach although they are private.
	Egress []netip.Prefix
	Log    *slog.Logger
}

// Info is what a user needs to start playing.
type Info struct {
	URL            string `json:"url"`
	StudioKey      string `json:"studioKey"`
	MCPURL         string `json:"mcpUrl"`
	CommanderToken string `json:"commanderToken"`
	ConsoleURL     string `json:"consoleUrl"`
	WatchURL       string `json:"watchUrl"`

	// Game and Title are the manifest's id and title.
	Game, Title string `json:"-"`
}

// Run serves until ctx ends, and calls ready once a seat is waiting for the demo commander.
func Run(ctx context.Context, cfg Config, ready func(Info)) error {
	start := startTag
	if cfg.Folder != nil {
		// A mistake in the folder need not wait for the database.
		if _, _, err := cfg.Folder.read(cfg.Folder.Files); err != nil {
			return err
		}
		start = cfg.Folder.start
	} else if cfg.Table != nil {
		if err := checkTable(*cfg.Table); err != nil {
			return err
		}
		start = startTable(*cfg.Table)
	}
	return withStage(ctx, cfg, []cluster.Pools{{Live: true, Batch: true}}, func(ctx context.Context, on stage) error {
		playing, err := start(ctx, on)
		if err == nil {
			err = on.studio.keepToken(ctx, on.store, on.client, playing.commander)
		}
		if err != nil {
			return err
		}
		select {
		case <-playing.seated:
			info := playing.info
			info.URL, info.StudioKey, info.CommanderToken = on.origin.String(), on.studio.StudioKey, on.studio.CommanderToken
			info.ConsoleURL = info.URL + console.Root + console.DevHandle + "/" + info.Game + "/overview"
			ready(info)
		case <-ctx.Done():
		}
		<-ctx.Done()
		return nil
	})
}

// demo is a game that has started on a stage.
type demo struct {
	info      Info // without the studio's part
	commander string
	// seated is closed once the first match waits for the commander.
	seated <-chan struct{}
}
