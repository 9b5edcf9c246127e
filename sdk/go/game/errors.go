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
	ErrClosed   = errors.New("the match has left the link")

	ErrNotStarted = errors.New("the match has not started")
	ErrGameOver   = errors.New("the team is out, or the match is over")
)

// explain adds the remedy to an error that means a wrong key.
func explain(err error) error {
	if connect.CodeOf(err) == connect.CodeUnauthenticated {
		return fmt.Errorf("%w: %w", ErrKey, err)
	}
	return err
}
