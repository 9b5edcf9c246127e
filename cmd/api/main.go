// Command api is the stateless edge of the service: the studio API, the link and MCP.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"os"
	"runtime/debug"

	"github.com/seatline/seatline/internal/masterkey"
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

		Listen     string   `default:"127.0.0.1:8080" help:"The address to serve on."`
		PublicURL  *url.URL `required:"" help:"The service's address as games and agents reach it."`
		ConsoleURL *url.URL `help:"The operator console's address, on a host name of its own. Without it, there is no console."`
		RedisURL   string   `help:"Redis, as redis://HOST:PORT. Needed when there are several replicas."`

		MasterKey      string         `placeholder:"KEY,..." help:"Seals the match log's signing keys and studios' OpenID secrets: 32 random bytes in base64, then any earlier keys."`
		EgressAllow    []netip.Prefix `placeholder:"CIDR" help:"Private networks that studios' and clients' URLs may reach, also without TLS."`
		TrustedProxies []netip.Prefix `placeholder:"CIDR" help:"The networks of the proxies in front, whose X-Forwarded-For is believed."`
	}
	service.Main("api", "Serves the studio API, the link and MCP.", &cli, &cli.Flags, func(ctx context.Context, st *store.Store, log *slog.Logger) error {
		if err := service.CheckOrigin(cli.PublicURL); err != nil {
			return fmt.Errorf("--public-url: %w", err)
		}
		if cli.ConsoleURL != nil {
			if err := service.CheckConsoleURL(cli.ConsoleURL, cli.PublicURL); err != nil {
				return fmt.Errorf("--console-url: %w", err)
			}
		}
		// The flag parser would quote a mistyped key in its error.
		var masterKey masterkey.Ring
		if err := masterKey.UnmarshalText([]byte(cli.MasterKey)); err != nil {
			return fmt.Errorf("--master-key: %w", err)
		}
		listener, err := net.Listen("tcp", cli.Listen)
		if err != nil {
			return err
		}
		return service.API{
			Listener: listener, Store: st, RedisURL: cli.RedisURL, PublicURL: cli.PublicURL, ConsoleURL: cli.ConsoleURL, ClusterSecret: cli.ClusterSecret,
			MasterKey: masterKey, Egress: cli.EgressAllow, TrustedProxies: cli.TrustedProxies, Log: log,
		}.Run(ctx)
	})
}
