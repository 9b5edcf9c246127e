package agentapi

import (
	"time"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/matches"
)

const unseatedInstruction = "Your seat has been given to someone else. Stop playing it. Call game_wait to hear if you get a seat again."

// seatNoteLife is how long after it was seated an agent can still learn, between two waits, that it no longer is.
const seatNoteLife = 24 * time.Hour

// tell notes that the wait's result carries a notice.
func (w *waiter) tell(seat *commanders.Seat, notice commanders.Notice) {
	if seat.Told >= notice {
		return
	}
	w.readAt = time.Time{}
	w.told(w.Commanders.Tell(w.ctx, w.agent, seat, notice))
	if notice == commanders.Ended {
		w.held = ""
		w.Ephemeral.Take(w.ctx, w.seatNote())
	} else {
		w.Ephemeral.Push(w.ctx, w.seatNote(), []byte(seat.Match), 1, seatNoteLife)
	}
}

// told only logs a failure to note what has been told: the next wait then carries it again.
func (w *waiter) told(err error) {
	if err != nil && w.ctx.Err() == nil {
		w.Log.Warn("a notice was not marked as told", "commander", w.agent.Commander, "error", err)
	}
}

// seatNote is where the match is kept in which a role was last told of a seat. A seat's row forgets its last occupant.
func (w *waiter) seatNote() string {
	return "seated/" + commanders.Topic(w.agent.Tenant, w.agent.Commander) + "/" + w.role
}

// lostSeat reports, once, whether an agent with no seat had one in a match that goes on without it.
func (w *waiter) lostSeat() bool {
	match := w.held
	for _, noted := range w.Ephemeral.Take(w.ctx, w.seatNote()) {
		match = string(noted)
	}
	w.held = ""
	return match != "" && w.goesOn(match)
}

// goesOn tells a seat that was taken from one whose end another call has had.
func (w *waiter) goesOn(match string) bool {
	row, err := w.Commanders.Store.For(w.agent.Tenant).GetMatch(w.ctx, match)
	return err == nil && row.State != matches.StateEnded
}
