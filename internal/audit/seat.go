package audit

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// takeSeat readies every role of the token, since a match may wait for them all, and takes the first that plays.
func (a *audit) takeSeat(ctx context.Context) error {
	held, deadline := a.briefing.YourRoles, time.Now().Add(a.SeatWait)
	for _, a.role = range held {
		if phase, err := a.brief(ctx); err != nil || phase == "match" {
			return err
		}
	}
	a.tell(fmt.Sprintf("ready; waiting up to %s for a seat in a running match", a.SeatWait))
	for _, role := range held {
		if _, err := a.must(ctx, "game_ready", object{"role": role}); err != nil {
			return err
		}
	}
	for {
		for _, a.role = range held {
			seconds := min(max(time.Until(deadline).Seconds(), 0), 2/float64(len(held)))
			r, err := a.wait(ctx, seconds)
			if err == nil && r.Phase == "match" && r.Outcome == "running" {
				_, err = a.brief(ctx)
				return err
			} else if err == nil && r.Phase == "match" {
				_, err = a.must(ctx, "game_ready", nil) // that was the end of one
			}
			if err != nil {
				return err
			}
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the token had no seat in a running match within %s", a.SeatWait)
		}
	}
}

var errPerMove = errors.New("the owner approves each move, and would be asked")

// mayPlay says why no valid intent can be sent, or nil.
func (a *audit) mayPlay() error {
	if a.unseated == nil && a.briefing.Mandate.Autonomy == "per_move" {
		return errPerMove
	}
	return a.unseated
}
