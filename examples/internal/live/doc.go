// Package live feeds an example's page with the state of its game. The game holds authority and never waits for
// a browser: one that is slow skips states, and one that has stalled is dropped and reconnects.
package live
