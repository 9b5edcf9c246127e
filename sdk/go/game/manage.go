package game

import (
	"context"
	"fmt"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// Verdict is how the studio decides a match. Give exactly one of the three. The keys are teams
// or alliances, and must cover every team that is still running.
type Verdict struct {
	Draw     bool
	Outcomes map[string]Outcome
	// Placements count from 1. The best wins, or draws if several share that place.
	Placements map[string]int32
}

// End decides the teams that are still running. It waits up to 5 s for the game to take the ruling,
// so call it beside the game's goroutine. Pending means that the ruling is stored, and has yet to be taken.
func (m *Match) End(ctx context.Context, verdict Verdict) (pending bool, err error) {
	req := &seatlinev1.EndMatchRequest{Match: m.ID(), Draw: verdict.Draw, Placements: verdict.Placements, Outcomes: map[string]string{}}
	for side, outcome := range verdict.Outcomes {
		req.Outcomes[side] = string(outcome)
	}
	res, err := m.client.Matches.EndMatch(ctx, req)
	return res.GetPending(), m.failedTo("end", err)
}

// Forfeit puts one team out as a loss; if one side is left, it wins. It waits as [Match.End] does.
func (m *Match) Forfeit(ctx context.Context, team string) (pending bool, err error) {
	res, err := m.client.Matches.ForfeitTeam(ctx, &seatlinev1.ForfeitTeamRequest{Match: m.ID(), Team: team})
	return res.GetPending(), m.failedTo("forfeit a team of", err)
}

// Assign gives a seat to someone else. The token is for an agent's seat that has no commander.
func (m *Match) Assign(ctx context.Context, to *seatlinev1.Assignment) (seatToken string, err error) {
	res, err := m.client.Matches.AssignSeat(ctx, &seatlinev1.AssignSeatRequest{Match: m.ID(), Assignment: to})
	return res.GetSeatToken(), m.failedTo("assign a seat of", err)
}

// Abort ends the match with no outcome, and returns its commanders to the lobby.
func (m *Match) Abort(ctx context.Context) error {
	res, err := m.client.Matches.AbortMatch(ctx, &seatlinev1.AbortMatchRequest{Match: m.ID()})
	if err == nil {
		m.channel.finish(res.GetResult(), nil)
	}
	return m.failedTo("abort", err)
}

func (m *Match) failedTo(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s match %s: %w", verb, m.ID(), explain(err))
}
