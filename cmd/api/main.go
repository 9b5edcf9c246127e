// Command api is the stateless edge of the service: the studio API, the link and MCP.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"runtime/debug"

	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/store"
)

// An api keeps little and allocates a great deal, so by default it would collect all the time.
const gcPercent = 400

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	var cli struct {
		service.Flags `embed:""`

		Listen    string   `default:"127.0.0.1:8080" help:"The address to serve on."`
		PublicURL *url.URL `required:"" help:"The service's address as games and agents reach it."`
		RedisURL  string   `help:"Redis, as redis://HOST:PORT. Needed when there are several replicas."`
	}
	service.Main("api", "Serves the studio API, the link and MCP.", &cli, &cli.Flags, func(ctx context.Context, st *store.Store, log *slog.Logger) error {
		if err := service.CheckOrigin(cli.PublicURL); err != nil {
			return fmt.Errorf("--public-url: %w", err)
		}
		listener, err := net.Listen("tcp", cli.Listen)
		if err != nil {
			return err
		}
		return service.API{Listener: listener, Store: st, RedisURL: cli.RedisURL, PublicURL: cli.PublicURL, ClusterSecret: cli.ClusterSecret, Log: log}.Run(ctx)
	})
}
