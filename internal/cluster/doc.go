// Package cluster places matches on workers, and carries an api's calls and links to them.
//
// # Authority
//
// PostgreSQL decides, on its own clock. Each worker keeps one heartbeat row; each open match has one lease,
// with a holder and an epoch. A worker claims a match when an api first asks it for one, or when it finds one
// that nobody holds. A claim raises the epoch, every save checks it, and the game refuses older ones.
//
// # The hop
//
// An api's [Router] keeps one authenticated stream to every live [Worker]. Calls and links share it,
// each under an id, and whatever is waiting goes out in one message.
//
// # Sleep
//
// An idle match gives up its lease with a time to wake, and its links end. No process keeps anything for it.
// A call, an uplink with news, or the sweep at that time claims it again. Its game has no link by then, so the new
// holder calls it: through every api, to every connection of that tenant. A call may be lost, since it is repeated.
//
// # Failure
//
// A lapsed heartbeat only permits a takeover. A worker that is told to stop saves its matches and frees
// their leases, so they move at once. A call that finds its match moved is repeated at the new holder;
// every operation is safe to repeat. While PostgreSQL is away, streams and known routes stay as they are.
package cluster
