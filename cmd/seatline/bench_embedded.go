package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/seatline/seatline/examples/colony"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/dev"
	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/sdk/go/game"
)

// benchEmbedded says what to play on a service inside the command.
type benchEmbedded struct {
	Game      string     `placeholder:"DIR" help:"A hosted game's folder. A built-in example needs none."`
	Manifest  string     `placeholder:"FILE" help:"The manifest of the game that --simulator plays."`
	Simulator string     `placeholder:"COMMAND" help:"A shell command that starts your headless game. It gets SEATLINE_URL, SEATLINE_KEY, SEATLINE_GAME and SEATLINE_VERSION."`
	Listen    string     `default:"127.0.0.1:0" placeholder:"ADDR" help:"Where runners and the simulator reach the service (a free port on loopback)."`
	Data      string     `placeholder:"DIR" help:"Keep the database here, so that --resume can go on after a crash (a temporary folder)."`
	LogLevel  slog.Level `default:"error" help:"debug, info, warn or error."`
}

// benchGame is a version to publish. One that is not hosted has a simulator.
type benchGame struct {
	gamefolder.Game
	simulate func(context.Context, dev.Bare) error
}

func (e benchEmbedded) run(ctx context.Context, job benchJob, log *slog.Logger) (saved *benchSaved, err error) {
	var played benchGame
	// A mistake in the game need not wait for the database.
	if job.Resume == "" {
		if played, err = e.find(job.spec.Game, job.notes); err != nil {
			return nil, err
		}
	}
	err = dev.RunBare(ctx, dev.Config{Listen: e.Listen, Data: e.Data, Log: log}, func(running context.Context, on dev.Bare) (err error) {
		job.url, job.api = on.URL, on.Client.Series
		if job.Resume == "" {
			_, err = on.Client.PublishHosted(running, played.Manifest.JSON, played.Module)
		} else if got, getErr := job.api.GetSeries(running, &pb.GetSeriesRequest{Series: job.Resume}); getErr != nil {
			err = job.unsaved(job.Resume, getErr)
		} else {
			played, err = e.find(got.GetSeries().GetGame(), job.notes)
		}
		if err != nil {
			return err
		}
		if played.simulate != nil {
			on.Start(func(ctx context.Context) error { return played.simulate(ctx, on) })
			err = awaitSimulator(running, on, played.Manifest, job)
		}
		if err == nil {
			saved, err = job.run(running)
		}
		if errors.Is(err, context.Canceled) && ctx.Err() == nil {
			return nil // a part has failed, and its own error follows
		}
		return err
	})
	if saved == nil && err == nil {
		err = errors.New("the service stopped before the series had ended")
	}
	return saved, err
}

// awaitSimulator comes before the start, since a series with no simulator is refused.
func awaitSimulator(ctx context.Context, on dev.Bare, m *manifest.Manifest, job benchJob) error {
	const step = 50 * time.Millisecond
	for began, said := time.Now(), false; time.Since(began) < job.SimulatorWait; time.Sleep(step) {
		if there, err := on.HasSimulator(ctx, m.ID, m.Version); there || err != nil {
			return err
		}
		if !said && time.Since(began) > benchQuietWait {
			fmt.Fprintf(job.notes, "Waiting for a simulator to ask for jobs of %s %s.\n", m.ID, m.Version)
			said = true
		}
	}
	return errNoSimulator
}

func (e benchEmbedded) find(id string, notes io.Writer) (g benchGame, err error) {
	switch example, linked := linkedExamples[id]; {
	case e.Game != "":
		if _, err = fs.Stat(os.DirFS(e.Game), "."); err != nil {
			return g, fmt.Errorf("--game: %s is not a folder", e.Game)
		}
		g.Game, err = gamefolder.Read(os.DirFS(e.Game))
	case e.Manifest != "":
		g.Manifest, err = readManifest(e.Manifest)
		g.simulate = func(ctx context.Context, on dev.Bare) error {
			return runSimulator(ctx, e.Simulator, notes,
				"SEATLINE_URL="+on.URL, "SEATLINE_KEY="+on.Key, "SEATLINE_GAME="+id, "SEATLINE_VERSION="+g.Manifest.Version)
		}
	case id == "colony":
		g.Game, err = gamefolder.Read(colony.Folder)
	case linked:
		g.Manifest, err = manifest.Parse(example.manifest)
		g.simulate = func(ctx context.Context, on dev.Bare) error {
			// A job mostly waits for its policies.
			cfg := game.SimulatorConfig{Game: id, Version: g.Manifest.Version, Capacity: min(4*runtime.GOMAXPROCS(0), 64)}
			return on.Client.Simulate(ctx, cfg, example.definition)
		}
	default:
		return g, fmt.Errorf("the game %.64q is no built-in example (tag, colony, chess, cards): give its service with --url, "+
			"its folder with --game, or --manifest and --simulator", id)
	}
	if err == nil && g.Manifest.ID != id {
		err = fmt.Errorf("the series is of the game %.64q, and the manifest's id is %q", id, g.Manifest.ID)
	}
	return g, err
}
