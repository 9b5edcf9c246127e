// Package traces stores and reads what the console shows of matches: each one's trace, and each game's counts.
//
// A trace is the match's record, merged with its notes: what was refused, withheld or failed before it could change the game.
//
// # Authority
//
// A match's holder alone writes, within the saves that it makes anyway and under their fence. A reader takes the
// rows, and asks the holder for what is not stored yet. It never claims a match, so it wakes none.
//
// # Failure
//
// If no holder answers, a reader gets what is stored. A killed worker loses the notes of its last two seconds and the
// counts of its last ten. A save that is repeated because its answer was lost is counted twice.
package traces

import (
	"context"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// Holders reaches the workers that hold matches.
type Holders interface {
	Tail(ctx context.Context, t store.Tenant, match string) *matches.Tail
	Pulses(ctx context.Context, t store.Tenant, game string) (all []matches.Pulse, complete bool)
}

// Service is safe for concurrent use.
type Service struct {
	Store *store.Store
	Holders
}
