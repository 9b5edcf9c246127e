package agentapi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

const (
	maxWaitSeconds = 60
	// longestWait keeps a wait within 45 s, well before clients give up.
	longestWait = 44 * time.Second
	// A wait reads its rows again this often, in case a wake-up was lost.
	pollHealthy, pollDegraded = 15 * time.Second, time.Second
)

var (
	errStopping = fault.New(fault.Busy, "this replica is stopping; call game_wait again")
	// errRegranted takes a wait off its match so that it can return at once. No agent sees it.
	errRegranted = errors.New("the roles or scopes have changed")
)

type matchNews struct {
	Phase string `json:"phase"`
	*matches.News
}

// waiter is one game_wait.
type waiter struct {
	*call
	until    []string
	deadline time.Time
	woken    <-chan struct{}
	// granted is the grant with which the wait began. A change to it ends the wait.
	granted string
}

// grant is the agent's roles and scopes, in a form to compare.
func (c *call) grant() string {
	own, _ := c.settings() // a tool that needs them reports the error
	return fmt.Sprint(c.agent.Roles, slices.Sorted(slices.Values(own.GetScopes().GetGranted())))
}

// waitLength is how long a wait of some seconds really lasts.
func waitLength(seconds float64) time.Duration {
	return min(time.Duration(seconds*float64(time.Second)), longestWait)
}

func (c *call) wait() (any, error) {
	c.args.require("seconds")
	length := waitLength(c.args.number("seconds", 0, maxWaitSeconds))
	w := &waiter{call: c, until: c.args.texts("until"), deadline: time.Now().Add(length), granted: c.grant()}
	w.until = slices.Compact(slices.Sorted(slices.Values(w.until)))
	if kinds := c.surface.Manifest.Event.Field("kind").Node; slices.ContainsFunc(w.until, func(kind string) bool { return !kinds.Has(kind) }) {
		c.args.fail("until", "an array of event kinds; see the events topic")
	}
	if c.args.err != nil {
		return nil, c.args.err
	}
	var stop func()
	w.woken, stop = c.Ephemeral.Watch(commanders.Topic(c.agent.Tenant, c.agent.Commander))
	defer stop()
	if slices.Contains(c.agent.Marked, c.role) {
		if err := c.Commanders.KeepReady(c.ctx, c.agent, c.role, length.Seconds()); err != nil {
			return nil, err
		}
	}
	for {
		// The first time too: a seating or a revocation may have come before the watch began.
		if err := c.refresh(); err != nil {
			return nil, err
		}
		if c.grant() != w.granted {
			w.deadline = time.Now()
		}
		if result, err := w.step(); result != nil || err != nil {
			return result, err
		}
	}
}

// step returns the wait's result, or nil when the seats should be read again.
func (w *waiter) step() (any, error) {
	if ended := w.agent.Ended(w.role); ended != nil {
		news := &matches.News{}
		if err := json.Unmarshal(ended.Farewell, news); err != nil {
			return nil, err
		}
		return w.tell(ended, commanders.Ended, matchNews{phaseMatch, news}), nil
	}
	if seat := w.agent.Open(w.role); seat != nil {
		return w.onSeat(seat)
	}
	if !time.Now().Before(w.deadline) {
		return w.unseated()
	}
	timed, cancel := context.WithDeadline(w.ctx, w.deadline)
	defer cancel()
	return nil, w.pause(timed)
}

// pause returns when the commander's rows may have changed, or ctx ends.
func (w *waiter) pause(ctx context.Context) error {
	poll := pollHealthy
	if !w.Ephemeral.Healthy() {
		poll = pollDegraded
	}
	select {
	case <-w.Stopping.Done():
		return errStopping
	case <-ctx.Done():
	case <-w.woken:
	case <-time.After(poll):
	}
	return nil
}

// onSeat parks the wait on the match, which counts it as presence, and ends it if the credential goes.
func (w *waiter) onSeat(seat *commanders.Seat) (any, error) {
	deadline := w.deadline
	if !seat.Started && seat.Told < commanders.Seated {
		deadline = time.Now() // the seating is news enough
	}
	parked, end := context.WithCancelCause(w.ctx)
	defer end(nil)
	var watching sync.WaitGroup
	if time.Until(deadline) > 0 {
		watching.Go(func() { w.watchCredential(parked, end) })
	}
	result, err := cluster.Wait.CallWith(parked, w.Router, w.at(seat), func() matches.WaitRequest {
		return matches.WaitRequest{Caller: seat.Caller, Millis: time.Until(deadline).Milliseconds(), Until: w.until, SawStart: seat.Told >= commanders.Started}
	})
	// A result that has come is kept even if the wait was being ended: its events are handed over only once.
	if err != nil && parked.Err() != nil {
		err = context.Cause(parked)
	}
	end(nil)
	watching.Wait()
	switch {
	case errors.Is(err, cluster.ErrEnded), errors.Is(err, errRegranted):
		return nil, nil
	case err != nil:
		return nil, err
	}
	// Nothing is told to a credential that was revoked while it waited, even if the wake-up was lost.
	if err := w.refresh(); err != nil {
		return nil, err
	}
	switch {
	case result.Ended:
		return w.tell(seat, commanders.Ended, matchNews{phaseMatch, result.News}), nil
	case result.News != nil:
		return w.tell(seat, commanders.Started, matchNews{phaseMatch, result.News}), nil
	default:
		return w.tell(seat, commanders.Seated, waitingState(seat, result.Readiness)), nil
	}
}

// watchCredential works on its own copy of the call, since refresh writes to it.
func (w *waiter) watchCredential(parked context.Context, end context.CancelCauseFunc) {
	own := *w.call
	own.ctx = parked
	for {
		err := w.pause(parked)
		if parked.Err() != nil {
			return
		}
		if err == nil {
			err = own.refresh()
		}
		if err != nil && !fault.Is(err, fault.Internal) {
			end(err)
		} else if own.grant() != w.granted {
			end(errRegranted)
		}
	}
}

// tell returns a result that carries a notice. If that cannot be noted, the next wait carries it again.
func (w *waiter) tell(seat *commanders.Seat, notice commanders.Notice, result any) any {
	if err := w.Commanders.Tell(w.ctx, w.agent, seat, notice); err != nil && w.ctx.Err() == nil {
		w.Log.Warn("a notice was not marked as told", "match", seat.Match, "error", err)
	}
	return result
}
