package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/seatline/seatline/internal/store"
)

const minSecretLength = 16

// Flags are what both processes take. Each can also be set as SEATLINE_ and its name in capitals.
type Flags struct {
	DatabaseURL   string     `required:"" help:"PostgreSQL 15 or later, as postgres://USER:PASSWORD@HOST/DATABASE."`
	ClusterSecret string     `required:"" help:"What apis show to workers: the same 16 or more random characters for all."`
	LogLevel      slog.Level `default:"info" help:"debug, info, warn or error."`
}

// Main reads the flags into cli, which embeds common, and calls run on a migrated database until a signal comes.
func Main(name, description string, cli any, common *Flags, run func(context.Context, *store.Store, *slog.Logger) error) {
	kong.Parse(cli, kong.Name(name), kong.Description(description), kong.DefaultEnvars("SEATLINE"))
	log := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: common.LogLevel})).With("process", name)
	if err := start(common, log, run); err != nil {
		log.Error("stopped", "error", err)
		os.Exit(1)
	}
}

func start(flags *Flags, log *slog.Logger, run func(context.Context, *store.Store, *slog.Logger) error) error {
	if len(flags.ClusterSecret) < minSecretLength {
		return fmt.Errorf("--cluster-secret needs %d characters or more", minSecretLength)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	st, err := OpenStore(ctx, flags.DatabaseURL)
	if err != nil {
		return err
	}
	defer st.Close()
	return run(ctx, st, log)
}

// OpenStore brings a database's schema up to date, and connects to it.
func OpenStore(ctx context.Context, databaseURL string) (*store.Store, error) {
	if err := store.Migrate(ctx, databaseURL); err != nil {
		return nil, err
	}
	return store.Open(ctx, databaseURL)
}

// CheckOrigin says why a URL cannot be the address of a process.
func CheckOrigin(u *url.URL) error {
	if u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.Path != "" && u.Path != "/" || u.RawQuery != "" || u.User != nil {
		return errors.New("it must be http:// or https:// and a host, with no path")
	}
	return nil
}
