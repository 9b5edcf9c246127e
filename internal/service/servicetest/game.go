package servicetest

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// Game is a match of Tally that runs on the Go SDK until it or the test ends.
type Game struct {
	*game.Match

	t     testing.TB
	tally *tally
}

// Play runs a realtime match. Idle bots take the other seats.
func (s *Studio) Play(seats ...*pb.Assignment) *Game {
	s.t.Helper()
	return s.PlayMatch(&pb.CreateMatchRequest{Assignments: seats})
}

// PlayMatch is Play for a whole request, whose game may be left out.
func (s *Studio) PlayMatch(req *pb.CreateMatchRequest) *Game {
	s.t.Helper()
	req.Game = cmp.Or(req.GetGame(), GameID)
	match, err := s.CreateMatch(s.t.Context(), req, game.Definition{
		New: func(game.Setup) (game.Adapter, error) { return inTurns{newTally()}, nil }, Bot: newBot,
	})
	require.NoError(s.t, err)
	return s.Run(match)
}

// PlayFull is PlayMatch on [FullDefinition], for a studio that has promoted [FullManifest].
func (s *Studio) PlayFull(req *pb.CreateMatchRequest) *Game {
	s.t.Helper()
	req.Game = cmp.Or(req.GetGame(), GameID)
	match, err := s.CreateMatch(s.t.Context(), req, FullDefinition)
	require.NoError(s.t, err)
	return s.Run(match)
}

// Run plays a match of Tally that has been created or attached.
func (s *Studio) Run(match *game.Match) *Game {
	ctx, left := s.t.Context(), make(chan struct{})
	go func() {
		defer close(left)
		_, _ = match.Run(ctx) // Result has both
	}()
	s.t.Cleanup(func() { <-left })
	return &Game{Match: match, t: s.t, tally: match.Adapter().(interface{ core() *tally }).core()}
}

// Do reads or changes the state, between two calls of the adapter.
func (g *Game) Do(fn func(*State)) {
	defer g.tally.lock()()
	fn(&g.tally.state)
}

// Until waits for a state.
func (g *Game) Until(what string, holds func(*State) bool) {
	g.t.Helper()
	Eventually(g.t, what, func() (ok bool) {
		g.Do(func(s *State) { ok = holds(s) })
		return ok
	})
}

// Applied lists the adds that the game has accepted.
func (g *Game) Applied() (applied []Applied) {
	g.Do(func(s *State) { applied = slices.Clone(s.Applied) })
	return applied
}

// Win ends a running match, and returns its stored result.
func (g *Game) Win(team string) *pb.MatchResult {
	g.t.Helper()
	g.Do(func(s *State) { s.Winner = team })
	return g.End()
}

// End waits for the stored result.
func (g *Game) End() *pb.MatchResult {
	g.t.Helper()
	select {
	case <-g.Done():
	case <-time.After(Patience):
		require.FailNow(g.t, "the match did not end")
	}
	result, err := g.Result()
	require.NoError(g.t, err)
	return result
}
