// Package dev runs the whole service and the demo game in one process, for `seatline dev`.
package dev

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/examples/tag"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/store/embedded"
	"github.com/seatline/seatline/sdk/go/game"
)

// Config says where to listen and where to keep data.
type Config struct {
	Listen, Data string
	Log          *slog.Logger
}

// Info is what a user needs to start playing.
type Info struct {
	URL            string `json:"url"`
	StudioKey      string `json:"studioKey"`
	MCPURL         string `json:"mcpUrl"`
	CommanderToken string `json:"commanderToken"`
	ConsoleURL     string `json:"consoleUrl"`
}

// Run serves until ctx ends, and calls ready once a seat is waiting for the demo commander.
func Run(ctx context.Context, cfg Config, ready func(Info)) (err error) {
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

	// Each part stops before the one that it stands on: the game, the api, the worker.
	var parts stack
	defer func() { err = errors.Join(err, parts.stop()) }()
	ctx, parts.failed = context.WithCancel(ctx)
	defer parts.failed()
	secret, origin, pages := rand.Text(), originOf(public), http.NewServeMux()
	parts.start(service.Worker{
		Listener: private, Store: st, Engine: engine, URL: originOf(private).String(), ClusterSecret: secret, Log: cfg.Log,
	}.Run)
	parts.start(service.API{Listener: public, Store: st, PublicURL: origin, ClusterSecret: secret, Fallback: pages, Log: cfg.Log}.Run)

	saved, err := loadStudio(ctx, st, cfg.Data, postgres.URL())
	if err != nil {
		return err
	}
	client, err := game.Dial(game.Config{URL: origin.String(), Key: saved.StudioKey, Log: cfg.Log})
	if err != nil {
		return err
	}
	demo, err := tag.Setup(ctx, client)
	if err == nil {
		err = saved.keepToken(ctx, st, client, demo.Commander)
	}
	if err != nil {
		client.Close()
		return err
	}
	host := tag.NewHost(client, tag.HostConfig{Owner: demo.Owner, Commander: demo.Commander, Log: cfg.Log})
	pages.Handle("/watch/", http.StripPrefix("/watch", host.Handler()))
	pages.Handle("/{$}", http.RedirectHandler("/watch/", http.StatusFound))
	parts.start(func(ctx context.Context) error {
		defer client.Close()
		return host.Run(ctx)
	})

	select {
	case <-host.Ready():
		ready(Info{URL: origin.String(), StudioKey: saved.StudioKey, MCPURL: demo.MCPURL, CommanderToken: saved.CommanderToken, ConsoleURL: origin.String() + "/watch/"})
	case <-ctx.Done():
	}
	<-ctx.Done()
	return nil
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
