package game

import (
	"errors"
	"fmt"

	"connectrpc.com/connect/v2"
)

// Why a match was given up, or an intent not taken. Test for them with errors.Is.
var (
	ErrKey      = errors.New("the service refused the key; give a current test or live key of the studio")
	ErrNotFound = errors.New("the service does not know this match; create a new one")
	ErrBadFrame = errors.New("the service refused a frame; abort the match, and mend the output named here or update the SDK")
	ErrAdapter  = errors.New("the game's code failed; abort the match to free its commanders, and mend the fault named here")
	ErrReplaced = errors.New("another process has attached to the match, and plays it now")
	ErrClosed   = errors.New("the match has left the link")

	ErrNotStarted = errors.New("the match has not started")
	ErrPaused     = errors.New("the match is paused")
	ErrGameOver   = errors.New("the team is out, or the match is over")
)

// Why a game could not be made or rebuilt.
var (
	ErrNoSaver  = errors.New("a persistent match needs an adapter with Save and Load; see game.Saver")
	ErrDamaged  = errors.New("damaged")
	ErrDiverged = errors.New("the game must depend only on its setup, seats and intents")
)

// Divergence is the first place where a game did not go the way that its record says. It wraps [ErrDiverged].
type Divergence struct {
	Tick int64
	What string
}

func (d *Divergence) Error() string {
	return fmt.Sprintf("the game differs from its record at tick %d: %s; %v", d.Tick, d.What, ErrDiverged)
}

func (d *Divergence) Unwrap() error { return ErrDiverged }

// explain adds the remedy to an error that means a wrong key.
func explain(err error) error {
	if connect.CodeOf(err) == connect.CodeUnauthenticated {
		return fmt.Errorf("%w: %w", ErrKey, err)
	}
	return err
}
