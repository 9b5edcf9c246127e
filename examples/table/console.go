package table

import (
	"context"
	"io/fs"
	"strings"

	"github.com/seatline/seatline/sdk/go/game"
	"github.com/seatline/seatline/sdk/go/game/renderer"
)

const rendererFile = "game/static/renderer.js"

// sources lays the files out as the page serves them, so that a renderer's imports are the page's.
type sources struct{ game fs.FS }

func (s sources) Open(name string) (fs.File, error) {
	if name, ok := strings.CutPrefix(name, "table/"); ok {
		return shared.Open(name)
	}
	return s.game.Open(strings.TrimPrefix(name, "game/"))
}

// publish sends the manifest, and static/renderer.js if the game has one.
func (g Game) publish(ctx context.Context, client *game.Client) (err error) {
	files, script := sources{g.Static}, ""
	if _, missing := fs.Stat(files, rendererFile); missing == nil {
		if script, err = renderer.Bundle(files, rendererFile); err != nil {
			return err
		}
	}
	_, err = client.PublishWithRenderer(ctx, g.Manifest, script)
	return err
}

// DebugView is the game's, if it has one.
func (w *watched) DebugView() any {
	if debugger, ok := w.Adapter.(game.Debugger); ok {
		return debugger.DebugView()
	}
	return nil
}
