// Package dev runs the whole service and a game in one process, for `seatline dev`.
package dev

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/examples/table"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/store/embedded"
	"github.com/seatline/seatline/sdk/go/game"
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

	// Game and Title are the manifest's id and title.
	Game, Title string `json:"-"`
}

// Run serves until ctx ends, and calls ready once a seat is waiting for the demo commander.
func Run(ctx context.Context, cfg Config, ready func(Info)) (err error) {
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
	public, err := net.Listen("tcp", cfg.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer public.Close()
	private, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer private.Close()

	var postgres *embedded.Postgres
	var engine *policyrunner.Engine
	slow, starting := errgroup.WithContext(ctx)
	slow.Go(func() (err error) {
		postgres, err = embedded.Start(starting, filepath.Join(cfg.Data, "postgres"))
		return err
	})
	slow.Go(func() (err error) {
		engine, err = policyrunner.Open(starting, policyrunner.Config{})
		return err
	})
	err = slow.Wait()
	if postgres != nil {
		defer func() { err = errors.Join(err, postgres.Stop()) }()
	}
	if engine != nil {
		defer engine.Close()
	}
	if err != nil {
		return err
	}
	st, err := service.OpenStore(ctx, postgres.URL())
	if err != nil {
		return err
	}
	defer st.Close()
	masterKey, err := loadMasterKey(cfg.Data)
	if err != nil {
		return err
	}

	// Each part stops before the one that it stands on: the game, the api, the worker.
	var parts stack
	defer func() { err = errors.Join(err, parts.stop()) }()
	ctx, parts.failed = context.WithCancel(ctx)
	defer parts.failed()
	secret, origin, pages := rand.Text(), originOf(public), http.NewServeMux()
	parts.start(service.Worker{
		Listener: private, Store: st, Engine: engine, URL: originOf(private).String(), ClusterSecret: secret, Log: cfg.Log,
	}.Run)
	parts.start(service.API{
		Listener: public, Store: st, PublicURL: origin, ClusterSecret: secret, MasterKey: masterKey,
		Egress: cfg.Egress, DevLogin: true, Fallback: pages, Log: cfg.Log,
	}.Run)

	saved, err := loadStudio(ctx, st, cfg.Data, postgres.URL())
	if err != nil {
		return err
	}
	client, err := game.Dial(game.Config{URL: origin.String(), Key: saved.StudioKey, Log: cfg.Log})
	if err != nil {
		return err
	}
	// Stopped after the game, which needs it to abort its match.
	parts.start(func(ctx context.Context) error {
		<-ctx.Done()
		client.Close()
		return nil
	})
	on := stage{client: client, origin: origin, pages: pages, parts: &parts, log: cfg.Log}
	playing, err := start(ctx, on)
	if err == nil {
		err = saved.keepToken(ctx, st, client, playing.commander)
	}
	if err != nil {
		return err
	}
	select {
	case <-playing.seated:
		info := playing.info
		info.URL, info.StudioKey, info.CommanderToken = origin.String(), saved.StudioKey, saved.CommanderToken
		ready(info)
	case <-ctx.Done():
	}
	<-ctx.Done()
	return nil
}

// stage is the running service, as a game needs it.
type stage struct {
	client *game.Client
	origin *url.URL
	pages  *http.ServeMux
	parts  *stack
	log    *slog.Logger
}

// demo is a game that has started on a stage.
type demo struct {
	info      Info // without the studio's part
	commander string
	// seated is closed once the first match waits for the commander.
	seated <-chan struct{}
}

// originOf is the URL at which this machine reaches a listener.
func originOf(l net.Listener) *url.URL {
	address := l.Addr().(*net.TCPAddr)
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(address.Port))}
}
