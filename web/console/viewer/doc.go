// Package viewer is the View and Replay tabs of a match: any perspective of it, live or at a tick of its replay.
//
// It changes nothing, so any operator may use it. Package scrub supplies the data, and scripts of ours show it.
//
// A studio's renderer is not trusted. It runs in a frame with an opaque origin and no network, gets each scene by
// postMessage, and is removed at its first fault. The tree of the data never depends on it.
package viewer
