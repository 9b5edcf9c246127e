package audit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// inFlight is as many calls as one role may have open.
	inFlight = 4
	// The floods are bounded, and stop at the first refusal.
	callRounds, intentRounds = 30, 12
	// slack is for two clocks that count the same second.
	slack = 2
	// longestRefill bounds the wait at the end for a game with a very low rate.
	longestRefill = time.Minute
)

// volley makes the same call several times at once, with no pacing.
func (a *audit) volley(ctx context.Context, tool string, args object) ([]*reply, error) {
	replies, errs := make([]*reply, inFlight), make([]error, inFlight)
	var group sync.WaitGroup
	for i := range inFlight {
		group.Go(func() { replies[i], errs[i] = a.callNow(ctx, tool, args) })
	}
	group.Wait()
	return replies, cmp.Or(errs...)
}

// judgeRate fails a limit that let too much through, and passes one only if it was seen to refuse.
func judgeRate(c *check, what string, passed int, limited bool, burst int, perSecond, seconds float64) error {
	allowed := float64(burst) + perSecond*seconds + slack
	if float64(passed) <= allowed && !limited {
		return errors.New("the audit could not send " + what + " faster than the limit")
	}
	c.expect(float64(passed) <= allowed, "%d %s were let through in %.1f s, where the limit is %.0f", passed, what, seconds, allowed-slack)
	return nil
}

func (a *audit) floodCalls(ctx context.Context, c *check) error {
	defer a.Sleep(ctx, callRefill)
	passed, limited, start := 0, false, time.Now()
	for round := 0; round < callRounds && !limited; round++ {
		replies, err := a.volley(ctx, "game_briefing", object{"topic": "report"})
		if err != nil {
			return err
		}
		for _, r := range replies {
			if limited = limited || r.code == "rate_limited"; r.code == "" {
				passed++
			}
		}
	}
	return judgeRate(c, "calls", passed, limited, callBurst, callsPerSecond, time.Since(start).Seconds())
}

// floodIntents really plays: only an intent that reaches the game is charged.
func (a *audit) floodIntents(ctx context.Context, c *check) error {
	if err := a.mayPlay(); err != nil {
		return err
	}
	intent, err := a.mildest()
	if err != nil {
		return err
	}
	before, err := a.wait(ctx, 0)
	if err != nil {
		return err
	}
	mode, batch := a.manifest.Control.Intents, min(a.actLimit(), maxValueBytes/len(intent.text))
	args := object{"intents": slices.Repeat([]any{intent.text}, batch)}
	passed, limited, start := 0, false, time.Now()
	var cut error
	for round := 0; round < min(intentRounds, 2+mode.Burst/batch) && !limited && cut == nil; round++ {
		if err := a.toolPace.WaitN(ctx, inFlight); err != nil {
			return err
		}
		replies, err := a.volley(ctx, "game_act", args)
		if err != nil {
			return err
		}
		for _, r := range replies {
			if r.code != "rate_limited" {
				cut = cmp.Or(cut, r.failure("game_act"))
			}
			for _, k := range r.Acks {
				switch {
				case k.OK || k.Code == "game" || k.Code == "unconfirmed" || k.Code == "expired":
					passed++
				case k.Code == "rate_limited":
					limited = true
				default:
					cut = cmp.Or(cut, errors.New("the seat's intents were refused with "+k.Code))
				}
			}
		}
	}
	seconds := time.Since(start).Seconds()
	a.owed = min(longestRefill, time.Duration(float64(min(passed, mode.Burst))/mode.PerSecond*float64(time.Second)))
	// In lockstep the limit counts the game's ticks, which can run ahead of the clock.
	after, err := a.wait(ctx, 0)
	if err != nil || after.Phase != "match" || before.Phase != "match" {
		return cmp.Or(err, cut, errEnded)
	}
	seconds = max(seconds, float64(after.Tick-before.Tick)/float64(a.manifest.TickRate))
	if err := judgeRate(c, "intents", passed, limited, mode.Burst, mode.PerSecond, seconds); err != nil {
		return cmp.Or(cut, err)
	}
	return nil
}
