// Package matchlog keeps each game's signed log of results.
//
// # Authority
//
// The rows hold it, and the service's role can only add to them. A worker tallies a match and queues it in the
// transaction that ends it. An api signs it, since only apis hold the master key. One lock puts a tenant's appends
// in order, and each append stores all of a match's entries with a new checkpoint, so no reader sees a gap.
//
// # Failure
//
// A match leaves the queue in the transaction that appends it, so it is logged exactly once, whatever crashes and however
// many apis try. One that cannot be signed waits, says why, and is tried again; other matches pass it.
package matchlog
