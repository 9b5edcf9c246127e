package servicetest

import (
	"context"
	"sync"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// stepped calls a hook before each step of Tally.
type stepped struct {
	inTurns
	hook func(*State)
}

func (s stepped) Step() {
	if s.hook != nil {
		s.hook(&s.state)
	}
	s.tally.Step()
}

// Simulate promotes FullManifest, and serves its jobs until stop is called or the test ends.
// The hook, which may be nil, runs before each step.
func (s *Studio) Simulate(capacity int, hook func(*State)) (stop func()) {
	s.t.Helper()
	s.Promote(FullManifest())
	// The simulator counts as there from this call on.
	_, err := s.Simulators.TakeJobs(s.t.Context(), &pb.TakeJobsRequest{Game: GameID, Version: FullVersion})
	require.NoError(s.t, err)
	ctx, cancel := context.WithCancel(s.t.Context())
	var serving sync.WaitGroup
	serving.Go(func() {
		_ = s.Client.Simulate(ctx, game.SimulatorConfig{Game: GameID, Version: FullVersion, Capacity: capacity}, game.Definition{
			New: func(game.Setup) (game.Adapter, error) { return stepped{inTurns{newTally()}, hook}, nil }, Bot: newBot,
		})
	})
	s.t.Cleanup(serving.Wait)
	return cancel
}
