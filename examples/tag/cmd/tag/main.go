// Command tag runs the example game as a process of its own, against any Seatline service.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/seatline/seatline/examples/tag"
	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

type options struct {
	URL      string `required:"" env:"SEATLINE_URL" help:"The service's base URL."`
	Key      string `required:"" env:"SEATLINE_KEY" help:"A studio key."`
	Carrier  string `enum:"websocket,grpc,unary" default:"websocket" help:"How the link travels: ${enum}."`
	Clock    string `enum:"realtime,lockstep" default:"realtime" help:"One of ${enum}."`
	Ticks    int    `default:"1200" help:"The length of a match, at 20 ticks a second."`
	Opponent string `enum:"easy,medium,hard" default:"medium" help:"The bot to play against: ${enum}."`
	Listen   string `default:"127.0.0.1:0" help:"The watch page's address; port 0 picks a free one."`
	JSON     bool   `help:"Print one line of JSON when ready."`
}

// invitation is what a player needs to take the seat.
type invitation struct {
	MCPURL         string `json:"mcpUrl"`
	CommanderToken string `json:"commanderToken"`
	Commander      string `json:"commander"`
	WatchURL       string `json:"watchUrl"`
}

func main() {
	var opts options
	cli := kong.Parse(&opts, kong.Name("tag"), kong.Description("Host matches of Tag for one agent, with a page to watch them on."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, opts, os.Stdout)
	stop()
	cli.FatalIfErrorf(err)
}

func run(ctx context.Context, opts options, out io.Writer) error {
	client, err := game.Dial(game.Config{URL: opts.URL, Key: opts.Key, Carrier: game.Carrier(opts.Carrier)})
	if err != nil {
		return err
	}
	defer client.Close()
	listener, err := net.Listen("tcp", opts.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()

	demo, err := tag.Setup(ctx, client)
	if err != nil {
		return err
	}
	host := tag.NewHost(client, tag.HostConfig{
		Owner: demo.Owner, Commander: demo.Commander, Opponent: opts.Opponent, Clock: opts.Clock, Ticks: opts.Ticks,
	})
	server := &http.Server{Handler: host.Handler(), ReadHeaderTimeout: 10 * time.Second}

	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error {
		defer server.Close()
		return host.Run(ctx)
	})
	tasks.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	tasks.Go(func() error {
		select {
		case <-host.Ready():
		case <-ctx.Done():
			return nil
		}
		rotated, err := client.Commanders.RotateCommanderToken(ctx, &seatlinev1.RotateCommanderTokenRequest{Commander: demo.Commander})
		if err != nil {
			return fmt.Errorf("make the commander's token: %w", err)
		}
		return invitation{
			MCPURL: demo.MCPURL, CommanderToken: rotated.GetToken(), Commander: demo.Commander,
			WatchURL: "http://" + listener.Addr().String() + "/",
		}.print(out, opts.JSON)
	})
	return tasks.Wait()
}

func (i invitation) print(out io.Writer, asJSON bool) error {
	if !asJSON {
		_, err := fmt.Fprintf(out, "A seat in Tag is waiting for your agent.\n\n  MCP URL  %s\n  Token    %s\n  Watch    %s\n",
			i.MCPURL, i.CommanderToken, i.WatchURL)
		return err
	}
	line, err := json.Marshal(i)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s\n", line)
	return err
}
