package servicetest

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// SimulateFull promotes FullManifest, and serves its jobs with a definition until the test ends.
func (s *Studio) SimulateFull(def game.Definition) {
	s.t.Helper()
	s.serveJobs(8, def)
}

func (s *Studio) serveJobs(capacity int, def game.Definition) (stop func()) {
	s.t.Helper()
	s.Promote(FullManifest())
	// The simulator counts as there from this call on.
	_, err := s.Simulators.TakeJobs(s.t.Context(), &pb.TakeJobsRequest{Game: GameID, Version: FullVersion})
	require.NoError(s.t, err)
	ctx, cancel := context.WithCancel(s.t.Context())
	var serving sync.WaitGroup
	serving.Go(func() {
		_ = s.Client.Simulate(ctx, game.SimulatorConfig{Game: GameID, Version: FullVersion, Capacity: capacity}, def)
	})
	s.t.Cleanup(serving.Wait)
	return cancel
}

// Series is one that a test has started.
type Series struct {
	ID string
	// Tokens are the model entrants'.
	Tokens map[string]string

	studio *Studio
}

// StartSeries starts a spec that must be accepted. The game needs a simulator: see [Studio.SimulateFull].
func (s *Studio) StartSeries(spec string) Series {
	s.t.Helper()
	created, err := s.Series.CreateSeries(s.t.Context(), &pb.CreateSeriesRequest{Spec: spec})
	require.NoError(s.t, err)
	return Series{ID: created.GetSeries().GetId(), Tokens: created.GetEntrantTokens(), studio: s}
}

// Get reads its progress.
func (s Series) Get() *pb.Series {
	s.studio.t.Helper()
	got, err := s.studio.Series.GetSeries(s.studio.t.Context(), &pb.GetSeriesRequest{Series: s.ID})
	require.NoError(s.studio.t, err)
	return got.GetSeries()
}

// Files waits for its end, for as long as it moves, and returns its outputs by name.
func (s Series) Files() map[string][]byte {
	t := s.studio.t
	t.Helper()
	for now := s.Get(); now.GetState() == "running"; {
		played := now.GetPlayed()
		Eventually(t, "the series moves on", func() bool {
			now = s.Get()
			return now.GetState() != "running" || now.GetPlayed() > played
		})
	}
	stream, err := s.studio.Series.ExportSeries(t.Context(), &pb.ExportSeriesRequest{Series: s.ID})
	require.NoError(t, err)
	defer stream.Close()
	files := map[string][]byte{}
	for {
		part, err := stream.Receive()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		files[part.GetName()] = append(files[part.GetName()], part.GetData()...)
	}
}
