package servicetest

import "github.com/seatline/seatline/sdk/go/game"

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
	return s.serveJobs(capacity, game.Definition{
		New: func(game.Setup) (game.Adapter, error) { return stepped{inTurns{newTally()}, hook}, nil }, Bot: newBot,
	})
}
