package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"connectrpc.com/connect/v2"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/bench/series"
)

const (
	// benchOutage is how long the service may be away before the command gives up on it.
	benchOutage = 2 * time.Minute
	benchCall   = 30 * time.Second
)

// benchJob sees one series through, from its start to its files.
type benchJob struct {
	*benchRunCmd
	spec   benchSpec
	folder benchFolder
	notes  io.Writer
	url    string
	api    seatlinev1connect.SeriesServiceClient
}

// run takes the end of ctx as the word to abort and save. Only a further signal cuts that short.
func (j benchJob) run(ctx context.Context) (*benchSaved, error) {
	patient, stop := untilNextSignal(ctx)
	defer stop()
	id := j.Resume
	if id == "" {
		created, err := j.create(patient)
		if err != nil {
			return nil, err
		}
		id = created.GetSeries().GetId()
		j.announce(created)
	}
	stopped := j.follow(ctx, id)
	if stopped != nil && (j.Resume != "" || ctx.Err() == nil && !errors.Is(stopped, errNoSimulator)) {
		return nil, j.unsaved(id, stopped)
	}
	if stopped != nil {
		fmt.Fprintln(j.notes, "Aborting the series, and saving what was played. Ctrl-C now gives that up.")
		err := persist(patient, benchCall, func(ctx context.Context) error {
			_, err := j.api.AbortSeries(ctx, &pb.AbortSeriesRequest{Series: id})
			return err
		})
		if err == nil {
			err = j.follow(patient, id)
		}
		if err != nil {
			return nil, j.unsaved(id, err)
		}
	}
	saved, err := j.download(patient, id)
	if err != nil {
		return nil, j.unsaved(id, err)
	}
	return saved, stopped
}

// create is never cut off or blindly repeated: either could leave a series running whose id nobody knows.
func (j benchJob) create(ctx context.Context) (*pb.CreateSeriesResponse, error) {
	for began := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		created, err := j.api.CreateSeries(ctx, &pb.CreateSeriesRequest{Spec: string(j.spec.text)})
		refusal, refused := errors.AsType[*connect.Error](err)
		switch refused = refused && refusal.IsRemote(); {
		case err == nil:
			return created, nil
		case refused && refusal.Code() == connect.CodeUnavailable && time.Since(began) < benchCall:
			// The service's own word that it has no worker yet.
		case refused:
			return nil, fmt.Errorf("%s was refused, and nothing ran:\n%s", j.Spec, refusal.Message())
		default:
			return nil, fmt.Errorf("starting the series at %s: %w", j.url, err)
		}
	}
}

func (j benchJob) announce(created *pb.CreateSeriesResponse) {
	s := created.GetSeries()
	fmt.Fprintf(j.notes, "Series %s: %s of %s %s.\n", s.GetId(), counted(int(s.GetTrials()), "trial"), s.GetGame(), s.GetVersion())
	for _, entrant := range j.spec.Entrants {
		if token := created.GetEntrantTokens()[entrant.Name]; token != "" && entrant.Model != nil {
			fmt.Fprintf(j.notes, "\n%q waits for its runner. Start it where the model's key is:\n\n  %s\n\n", entrant.Name, series.RunnerCommand(j.url, token, entrant.Model.Name))
		}
	}
}

func (j benchJob) download(ctx context.Context, id string) (saved *benchSaved, err error) {
	err = persist(ctx, 24*time.Hour, func(ctx context.Context) error {
		stream, err := j.api.ExportSeries(ctx, &pb.ExportSeriesRequest{Series: id, WithoutReplays: j.NoReplays})
		if err != nil {
			return err
		}
		defer stream.Close()
		saved, err = j.folder.save(stream.Receive)
		return err
	})
	return saved, err
}

// unsaved says how to get results that the service still has.
func (j benchJob) unsaved(id string, err error) error {
	if j.URL+j.Embedded.Data == "" || connect.CodeOf(err) == connect.CodeNotFound {
		return fmt.Errorf("series %s: %w", id, err)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	return fmt.Errorf("%w\nThe service keeps the series: go on with --resume %s", err, id)
}

// persist repeats a call that is safe to repeat while the service is away. Each try has a time limit.
func persist(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
	for began := time.Now(); ; {
		try, cancel := context.WithTimeout(ctx, limit)
		err := call(try)
		cancel()
		switch connect.CodeOf(err) {
		case connect.CodeUnavailable, connect.CodeDeadlineExceeded, connect.CodeInternal, connect.CodeResourceExhausted:
		default:
			return err
		}
		if time.Since(began) > benchOutage {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// untilNextSignal outlasts ctx, and ends at the first Ctrl-C after it.
func untilNextSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	unhook := context.AfterFunc(ctx, func() {
		again, stop := signal.NotifyContext(patient, os.Interrupt, syscall.SIGTERM)
		defer stop()
		<-again.Done()
		cancel()
	})
	return patient, func() {
		unhook()
		cancel()
	}
}
