// Package lobby is a match as rows: seating it, reading it, and the changes that a studio makes to it.
//
// It needs no worker. A change to an open match raises its revision, and the holder, if there is one,
// reads the roster again. What the holder itself writes goes through [Holding], behind the epoch's fence.
package lobby
