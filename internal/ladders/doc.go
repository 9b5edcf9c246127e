// Package ladders computes records and ratings from the match log.
//
// # Authority
//
// The log holds it. A standing is what comes of counting the log's matches in order, each under its last verdict,
// and this package's tables only remember how far that has got. Nothing is counted until somebody reads: a read that
// finds new rows starts a catch-up, waits briefly, and answers with what is there, saying if that is behind.
//
// # Failure
//
// A catch-up is one transaction under the game's lock, so readers see the ladders from before it or after it, however
// many apis try and whichever of them dies. One that fails changes nothing, and the next read starts it again.
package ladders
