package servicetest

import (
	"context"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// FullVersion is the version of [FullManifest].
const FullVersion = "full"

// FullManifest is [Manifest] with practice, two runs at once, and a pool, two entries an owner.
func FullManifest(oldNew ...string) string {
	return Manifest(append(oldNew,
		`"version": "1"`, `"version": "`+FullVersion+`"`,
		`"control": {`, `"control": {"practice": {"maxTicks": 10000000, "concurrent": 2}, "pool": {"maxPublishedPerPrincipal": 2},`)...)
}

// stepped calls a hook before each step of Tally.
type stepped struct {
	*tally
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
			New: func(int64, jsontext.Value) (game.Adapter, error) { return stepped{newTally(), hook}, nil }, Bot: newBot,
		})
	})
	s.t.Cleanup(serving.Wait)
	return cancel
}
