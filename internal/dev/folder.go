package dev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/seatline/seatline/internal/dev/status"
	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/internal/manifest"
)

// Folder is a hosted game to play, and how to seat its matches.
type Folder struct {
	Files fs.FS
	// Role is the demo commander's, on the first team: by default the manifest's first.
	// Bots is the level in every other seat: by default the middle one.
	Role, Bots string
	// Clock and Options are those of CreateMatch.
	Clock, Options string
	// Persistent plays one world, which a later run goes on with.
	Persistent bool
	// Out is told of each reload, problem and result.
	Out io.Writer
}

// lineup is Role and Bots as one manifest settles them.
type lineup struct{ role, bots string }

func (f *Folder) read(files fs.FS) (gamefolder.Game, lineup, error) {
	read, err := gamefolder.Read(files)
	if err != nil {
		return read, lineup{}, err
	}
	roles, levels := read.Manifest.Roles, read.Manifest.Opponents
	seats := lineup{cmp.Or(f.Role, roles.Values[0]), cmp.Or(f.Bots, levels.Values[len(levels.Values)/2])}
	err = errors.Join(declared("--role", seats.role, roles), declared("--bots", seats.bots, levels))
	if f.Options != "" && read.Manifest.MatchOptions == nil {
		err = errors.Join(err, errors.New("--options needs a manifest that has matchOptions"))
	}
	if err == nil {
		read, err = read.Stamped()
	}
	return read, seats, err
}

func declared(flag, value string, among *manifest.Node) error {
	if among.Has(value) {
		return nil
	}
	return fmt.Errorf("%s is %q, and the manifest has only %s", flag, value, strings.Join(among.Values, ", "))
}

// start fails unless the folder can be played now. Once it has been, no save stops the game.
func (f *Folder) start(ctx context.Context, on stage) (demo, error) {
	h := &host{Folder: f, client: on.client, page: status.New()}
	pageURL, err := on.serveStatus(h.page)
	if err != nil {
		return demo{}, err
	}
	if err := h.load(ctx); err != nil {
		return demo{}, plainly(err)
	}
	if err := h.findCommander(ctx); err != nil {
		return demo{}, plainly(err)
	}
	if err := h.keepSeated(ctx); err != nil {
		return demo{}, plainly(err)
	}
	h.show()
	m, seated := h.game.Manifest, make(chan struct{})
	close(seated)
	started := demo{Info{MCPURL: h.commander.GetMcpUrl(), WatchURL: pageURL, Game: m.ID, Title: m.Title}, h.commander.GetId(), seated}
	on.parts.start(h.run)
	return started, nil
}

// serveStatus returns the page's URL. The page answers only on loopback, so it gets a listener of
// its own when the service has none there.
func (on stage) serveStatus(page http.Handler) (string, error) {
	const path = "/status/"
	on.pages.Handle(path, http.StripPrefix("/status", page))
	on.pages.Handle("/{$}", http.RedirectHandler(path, http.StatusFound))
	if net.ParseIP(on.origin.Hostname()).IsLoopback() {
		return on.origin.String() + path, nil
	}
	local, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: on.pages, ReadHeaderTimeout: 10 * time.Second}
	on.parts.start(func(ctx context.Context) error {
		context.AfterFunc(ctx, func() { _ = server.Close() })
		if err := server.Serve(local); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return originOf(local).String() + path, nil
}
