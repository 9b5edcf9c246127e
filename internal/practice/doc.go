// Package practice plays policies against a game's bots on a simulator, and probes those that have no seat.
//
// # Authority
//
// An api writes the run's row and its River job together, and then only reads the row. A batch worker plays
// it, renews the row as it goes, and writes the result. The first result stands, so cancelling is writing one.
//
// # Failure
//
// No outcome is made up. A policy that cannot play, or a game that breaks its schema, is the run's result.
// A simulator that hangs or dies is an error. A worker that is told to stop hands its runs back to the
// queue, where they start again; the runs of one that dies are reported as lost.
package practice
