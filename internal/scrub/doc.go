// Package scrub shows an operator a match from any perspective: as it is now, or at any tick of its replay.
//
// # Authority
//
// The caller has established that its user operates the tenant. Nothing here changes a match. A live perspective
// comes from the match's holder. A tick of the past comes from a game of its own, played from the stored record:
// the version's hosted module on a batch worker, or else the studio's simulator. Neither is ever the api or the live game.
//
// Each window of ticks is played from the seed or the nearest checkpoint, so any worker or simulator can take any request.
//
// # Failure
//
// What the operator can act on, such as a missing simulator or a game that strays from its record, is the Problem
// of a window, beside the ticks before it. A request that is lost is an error, and can be repeated.
package scrub
