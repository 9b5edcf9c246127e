package agentapi

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

// errLookAgain takes a wait off its match, for news that the match does not have. No agent sees it.
var errLookAgain = errors.New("the wait has other news")

// onSeat parks the wait on the match, which counts it as presence, and ends it if the credential goes.
func (w *waiter) onSeat(seat *commanders.Seat) (tidings, error) {
	deadline := w.deadline
	if seat.Told >= commanders.Seated {
		w.held = seat.Match
	} else if !seat.Started {
		deadline = time.Now() // the seating is news enough
	}
	sawStart := seat.Told >= commanders.Started
	parked, end := context.WithCancelCause(w.ctx)
	defer end(nil)
	var watching sync.WaitGroup
	if time.Until(deadline) > 0 {
		watching.Go(func() { w.watch(parked, seat, end) })
	}
	result, err := cluster.Wait.CallWith(parked, w.Router, w.at(seat), func() matches.WaitRequest {
		return matches.WaitRequest{
			Caller: seat.Caller, Millis: time.Until(deadline).Milliseconds(), Until: w.until, SawStart: sawStart, Stream: w.stream, Seen: w.seen,
		}
	})
	// A result that has come is kept even if the wait was being ended: its events are handed over only once.
	if err != nil && parked.Err() != nil {
		err = context.Cause(parked)
	}
	end(nil)
	watching.Wait()
	switch {
	case errors.Is(err, errLookAgain), w.gone(seat, err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	// Nothing is told to a credential that was revoked while it waited, even if the wake-up was lost.
	if err := w.reread(); err != nil {
		return nil, err
	}
	news := &matchNews{Phase: phaseMatch, News: result.News, ended: result.Ended}
	switch {
	case result.Ended:
		w.tell(seat, commanders.Ended)
	case result.News == nil:
		state, err := w.waitingState(seat, result.Readiness)
		if err != nil {
			return nil, err
		}
		w.tell(seat, commanders.Seated)
		return state, nil
	case !sawStart:
		news.Seat = &seat.Seat
		w.tell(seat, commanders.Started)
	}
	return news, nil
}

// watch works on its own copy of the waiter, since refresh writes to it.
func (w *waiter) watch(parked context.Context, seat *commanders.Seat, end context.CancelCauseFunc) {
	own, itsCall := *w, *w.call
	own.call, itsCall.ctx = &itsCall, parked
	for {
		err := w.pause(parked)
		if parked.Err() != nil {
			return
		}
		if err == nil {
			err = own.refresh()
		}
		switch {
		case err != nil && !fault.Is(err, fault.Internal):
			end(err)
		case own.grant() != w.granted, own.ownerSpoke(), own.open() == nil && own.goesOn(seat.Match):
			end(errLookAgain)
		}
	}
}
