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

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/embedded"
	"github.com/seatline/seatline/sdk/go/game"
)

// stage is the running service, as a game needs it.
type stage struct {
	client *game.Client
	origin *url.URL
	pages  *http.ServeMux
	parts  *stack
	log    *slog.Logger
	store  *store.Store
	studio *studio
}

// withStage runs a database, an api and these workers until use returns. Its context ends if any of them fails.
func withStage(ctx context.Context, cfg Config, workers []cluster.Pools, use func(context.Context, stage) error) (err error) {
	public, err := net.Listen("tcp", cfg.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer public.Close()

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
	for _, pools := range workers {
		private, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		parts.start(service.Worker{
			Listener: private, Store: st, Engine: engine, URL: originOf(private).String(), ClusterSecret: secret, Pools: pools, Log: cfg.Log,
		}.Run)
	}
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
	return use(ctx, stage{client: client, origin: origin, pages: pages, parts: &parts, log: cfg.Log, store: st, studio: saved})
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
