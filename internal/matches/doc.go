// Package matches holds the rules of a match: seats, presence, the intent gate, sequences, signals, policies,
// outcomes and the record.
// It knows no SQL, HTTP or MCP.
//
// # Authority
//
// One goroutine, [Match.Run], owns a match. Exported methods run in their caller's goroutine and hand
// closures to the owner, which never waits for the store, a policy or the network. The game has the last
// word on what was applied: acks and the record are both built from its frames.
//
// # States
//
// A match waits until its game is on the link and its agents are ready, then runs, then ends. The start
// and the end are stored before anyone hears of them. One in which nothing can happen sleeps: it is stored with
// its policies' memory and stops, and the next call or uplink takes it up under a new epoch.
//
// A seat that changes hands is replaced whole, so nothing of one occupant can reach the next.
//
// # Failure
//
// A match is its last [Snapshot] plus the frames that the game still keeps. A new holder has a higher
// epoch, and sends no agent's intent until it has all of those frames, so a repeated call is never
// applied twice. A holder whose save is fenced stops, and its callers get [ErrGone].
//
// # Overflow
//
// When the owner's queue is full, calls wait and uplinks are refused as busy; the game sends them again.
// When too many commands are unconfirmed, the game counts as unreachable. When the store is away for so
// long that the unsaved record reaches its limit, frames wait in the game.
package matches
