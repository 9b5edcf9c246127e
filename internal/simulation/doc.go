// Package simulation plays a lockstep match that is never stored, for practice, probes and benchmarks.
//
// It is an ordinary [matches.Match]. Its game is the version's hosted module if there is one, and otherwise a
// studio's process, which takes the job at a [Desk] and plays it over the link.
//
// No outcome is made up: a simulator that hangs or dies is an error, and what to do then is the caller's choice.
package simulation
