// Package tag is Seatline's example game: two sides, a foggy maze, gems and a chase, at 20 ticks
// a second. It shows all that a studio writes: a manifest, an adapter and bots.
//
// A match is a pure function of its seed and its intents. [Definition] plugs it into the SDK, and
// [Host] keeps a match open for one commander, serves a page to watch or join it on, and plays practice runs.
package tag

import _ "embed"

//go:generate go test -run TestGenerated -update

// Manifest is the game's manifest, as JSON.
//
//go:embed manifest.json
var Manifest []byte

// The manifest's id and version.
const (
	GameID  = "tag"
	Version = "1.3.0"
)
