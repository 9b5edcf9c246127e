// Package cards is Squall, Seatline's example of a game with hidden hands: three to five sides that sink one by
// one, alliances, and events that differ by who sees them.
//
// A match is a pure function of its setup and its intents, so whoever has the seed knows every hand. The seed
// is in no output but Save's. All that a side may know is decided in outputs.go. [Definition] plugs the game
// into the SDK, and [Table] keeps a match open for one commander.
package cards

import _ "embed"

//go:generate go test -run TestManifest -update

// Manifest is the game's manifest, as JSON.
//
//go:embed manifest.json
var Manifest []byte

// The manifest's id and version.
const (
	GameID  = "cards"
	Version = "1.0.0"
)
