// Command worker holds matches and runs their policies.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/store"
)

func main() {
	var cli struct {
		service.Flags `embed:""`

		Listen       string   `default:"127.0.0.1:8081" help:"The address to serve apis on. Keep it on a private network."`
		AdvertiseURL *url.URL `help:"This worker's address as apis reach it. Default: the one that it listens on."`
		Pools        []string `default:"live,batch" enum:"live,batch" help:"The pools to join: live holds matches, batch runs practice."`
		JSEngine     string   `name:"js-engine" help:"The QuickJS file. Default: fetched once with npm, and cached."`
	}
	service.Main("worker", "Holds matches and runs their policies.", &cli, &cli.Flags, func(ctx context.Context, st *store.Store, log *slog.Logger) error {
		listener, err := net.Listen("tcp", cli.Listen)
		if err != nil {
			return err
		}
		address := &url.URL{Scheme: "http", Host: listener.Addr().String()}
		if cli.AdvertiseURL != nil {
			address = cli.AdvertiseURL
		} else if listener.Addr().(*net.TCPAddr).IP.IsUnspecified() {
			return errors.New("--advertise-url is needed when --listen names no host")
		}
		if err := service.CheckOrigin(address); err != nil {
			return fmt.Errorf("--advertise-url: %w", err)
		}
		engine, err := policyrunner.Open(ctx, policyrunner.Config{EngineFile: cli.JSEngine})
		if err != nil {
			return err
		}
		defer engine.Close()
		return service.Worker{
			Listener: listener, Store: st, Engine: engine, URL: address.String(), ClusterSecret: cli.ClusterSecret, Log: log,
			Pools: cluster.Pools{Live: slices.Contains(cli.Pools, "live"), Batch: slices.Contains(cli.Pools, "batch")},
		}.Run(ctx)
	})
}
