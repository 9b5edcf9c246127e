package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
)

const (
	// A log gets a line this often, in place of a bar.
	benchLineEvery = 10 * time.Second
	// A simulator that has just been started is no news.
	benchQuietWait = 3 * time.Second
)

var errNoSimulator = errors.New("the game had no simulator for as long as --simulator-wait allows")

// follow shows a series' progress until it has ended.
func (j benchJob) follow(ctx context.Context, id string) error {
	bar := newProgress(j.notes)
	defer bar.stop()
	began := time.Now()
	said, saidAt, simulated := "", began, began
	for {
		var s *pb.Series
		err := persist(ctx, benchCall, func(ctx context.Context) error {
			got, err := j.api.GetSeries(ctx, &pb.GetSeriesRequest{Series: id})
			s = got.GetSeries()
			return err
		})
		if err != nil || s.GetState() != series.Running {
			return err
		}
		if s.GetWaitingFor() != "simulator" {
			simulated = time.Now()
		} else if time.Since(simulated) > j.SimulatorWait {
			return errNoSimulator
		}
		doing, ended := benchActivity(s, time.Since(began) > benchQuietWait), s.GetPlayed()+s.GetFailed()
		if line := fmt.Sprintf("%s: %d of %d trials", doing, ended, s.GetTrials()); bar.terminal != nil {
			if bar.bar == nil {
				bar.start(doing, int64(s.GetTrials()))
			}
			bar.bar.Describe(doing)
			_ = bar.bar.Set(int(ended)) // a bar that cannot be drawn is no reason to stop
		} else if line != said && time.Since(saidAt) > benchLineEvery {
			fmt.Fprintln(j.notes, line)
			said, saidAt = line, time.Now()
		}
		// A short series ends without delay, and a long one costs a call a second.
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(100*time.Millisecond+time.Since(began)/50, time.Second)):
		}
	}
}

func benchActivity(s *pb.Series, sayWaits bool) string {
	doing := "Playing"
	switch {
	case sayWaits && s.GetWaitingFor() != "":
		doing = "Waiting for a " + s.GetWaitingFor()
	case s.GetAuthored() < s.GetAuthorings():
		doing = fmt.Sprintf("Authoring (%d of %d runs done)", s.GetAuthored(), s.GetAuthorings())
	}
	if s.GetFailed() > 0 {
		doing += fmt.Sprintf(", %d failed", s.GetFailed())
	}
	return doing
}
