package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"github.com/alecthomas/kong"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

type logCmd struct {
	Export logExportCmd `cmd:"" help:"Download a game's match log."`
	Verify logVerifyCmd `cmd:"" help:"Check an exported log offline, and name the first bad row."`
}

type logExportCmd struct {
	Game   string `arg:"" help:"The game's id."`
	Out    string `short:"o" placeholder:"FILE" help:"Write here, and not to standard output. A failed export leaves the file as it was."`
	Sealed bool   `help:"Add the entries' private parts. They name owners, so do not publish such a file."`
	URL    string `required:"" env:"SEATLINE_URL" help:"The service's address."`
	Key    string `required:"" env:"SEATLINE_KEY" help:"A studio key of the log's environment."`
}

func (c *logExportCmd) Run(ctx context.Context, command *kong.Context) error {
	if !strings.HasPrefix(c.URL, "http://") && !strings.HasPrefix(c.URL, "https://") {
		return errors.New("--url must begin with http:// or https://")
	}
	// A redirect would carry the key to wherever it points.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	defer client.CloseIdleConnections()
	logs := seatlinev1connect.NewLogServiceClient(connect.NewClient(connecthttp.NewTransport(client, strings.TrimRight(c.URL, "/"))))
	keyed := func() context.Context {
		ctx, call := connect.NewClientContext(ctx)
		call.RequestHeader().Set("Authorization", "Bearer "+strings.TrimSpace(c.Key))
		return ctx
	}
	log, err := logs.GetLog(keyed(), &pb.GetLogRequest{Game: c.Game})
	if err != nil {
		return err
	}
	if log.GetWaiting() > 0 {
		fmt.Fprintln(command.Stderr, strings.TrimSuffix(fmt.Sprintf("Ended matches that are not in the log yet: %d; %s", log.GetWaiting(), log.GetBlocked()), "; "))
	}
	download := func(to io.Writer) error { return c.download(keyed(), logs, to) }
	if c.Out == "" || c.Out == "-" {
		return download(command.Stdout)
	}
	if err := writeWhole(c.Out, download); err != nil {
		return err
	}
	_, err = fmt.Fprintf(command.Stdout, "Wrote %s to %s. Its keys are published at %s\n", log.GetOrigin(), c.Out, log.GetKeysUrl())
	return err
}

func (c *logExportCmd) download(ctx context.Context, logs seatlinev1connect.LogServiceClient, to io.Writer) error {
	stream, err := logs.ExportLog(ctx, &pb.ExportLogRequest{Game: c.Game, Sealed: c.Sealed})
	if err != nil {
		return err
	}
	defer stream.Close()
	for {
		part, err := stream.Receive()
		if errors.Is(err, io.EOF) {
			return errors.New("the connection was lost before the end of the log; export it again")
		} else if err != nil {
			return err
		}
		if _, err := to.Write(part.GetData()); err != nil || part.GetDone() {
			return err
		}
	}
}

// writeWhole replaces a file, or leaves it as it was.
func writeWhole(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file that can be replaced", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".seatline-*")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
