package agentapi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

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

// Why a wait returns early, beyond the reasons that a match gives.
const (
	wakeMessage  = "owner_message"
	wakeApproval = "approval"
	wakeUnseated = "unseated"
)

var errStopping = fault.New(fault.Busy, "this replica is stopping; call game_wait again, or connect again")

// tidings are the result of a wait: a lobby state, or a match's news.
type tidings interface {
	// slots returns where the reason for an early return goes, and the owner's word.
	slots() (wake *string, owner *fromOwner)
}

type matchNews struct {
	Phase string `json:"phase"`
	// Seat comes with the first observation.
	Seat *matches.SeatID `json:"seat,omitzero"`
	fromOwner
	*matches.News

	ended bool
}

func (n *matchNews) slots() (*string, *fromOwner)  { return &n.Wake, &n.fromOwner }
func (s *lobbyState) slots() (*string, *fromOwner) { return &s.Wake, &s.fromOwner }

// waiter is one game_wait, or all the waits of a stream.
type waiter struct {
	*call
	until    []string
	deadline time.Time
	woken    <-chan struct{}
	// granted is the grant with which the wait began. A change to it ends the wait.
	granted string
	// held is a match in which the agent knew that it had a seat.
	held string
	// answered is set once the owner's answer to a request has been seen.
	answered bool

	// stream leaves the owner's word to game_wait, and seen is the last decision that it sent on.
	stream bool
	seen   int64
	// readAt is when a stream last read its rows, or zero if they are known to have changed.
	readAt time.Time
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
	result, err := w.next()
	if err != nil {
		return nil, err
	}
	w.addOwnersWord(result)
	return result, nil
}

// next returns when there is news, or at the deadline.
func (w *waiter) next() (tidings, error) {
	if slices.Contains(w.agent.Marked, w.role) {
		if err := w.Commanders.KeepReady(w.ctx, w.agent, w.role, time.Until(w.deadline).Seconds()); err != nil {
			return nil, err
		}
	}
	for {
		// The first time too: a seating or a revocation may have come before the watch began.
		if err := w.reread(); err != nil {
			return nil, err
		}
		if w.grant() != w.granted || w.ownerSpoke() {
			w.deadline = time.Now()
		}
		if result, err := w.step(); result != nil || err != nil {
			return result, err
		}
		w.readAt = time.Time{}
	}
}

// reread is refresh, but spares a stream a query for each tick.
func (w *waiter) reread() error {
	if w.stream && time.Since(w.readAt) < pollHealthy && w.Commanders.Unchanged(w.agent) {
		return nil
	}
	w.readAt = time.Now()
	return w.refresh()
}

func (w *waiter) ownerSpoke() bool {
	if w.stream {
		return false
	}
	w.answered = w.answered || w.answer() != nil
	return w.answered || w.unread()
}

// addOwnersWord leaves whatever does not fit for the next wait.
func (w *waiter) addOwnersWord(result tidings) {
	wake, owner := result.slots()
	if w.answered {
		if owner.Approval = w.answer(); encodedLength(result) > maxResultChars-ownerReserve {
			owner.Approval = nil
		}
	}
	if owner.Approval != nil {
		*wake = cmp.Or(*wake, wakeApproval)
		w.told(w.Commanders.TellApproval(w.ctx, w.agent, owner.Approval.ID))
	}
	if owner.Messages = w.messages(result); len(owner.Messages) > 0 {
		*wake = cmp.Or(*wake, wakeMessage)
	}
}

// step returns the wait's result, or nil when the seats should be read again.
func (w *waiter) step() (tidings, error) {
	if ended := w.agent.Ended(w.role); ended != nil {
		news := &matches.News{}
		if err := json.Unmarshal(ended.Farewell, news); err != nil {
			return nil, err
		}
		w.tell(ended, commanders.Ended)
		return &matchNews{Phase: phaseMatch, News: news, ended: true}, nil
	}
	if seat := w.open(); seat != nil {
		return w.onSeat(seat)
	}
	state, err := w.unseated()
	if err != nil {
		return nil, err
	}
	if w.lostSeat() {
		state.Wake, state.Instruction = wakeUnseated, unseatedInstruction
	}
	if state.fresh {
		w.told(w.Commanders.TellReserved(w.ctx, w.agent, w.role))
	}
	if state.fresh || state.Wake != "" || !time.Now().Before(w.deadline) {
		return state, nil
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
