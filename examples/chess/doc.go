// Package chess is Seatline's example of a game with turns: legal moves in the observation, a pause while
// the agent is away, approval of each move, and a match that outlives its process.
//
// A match is a pure function of its options and its intents. [Definition] plugs it into the SDK, and
// [Table] keeps a match open for one commander. The laws of the game are github.com/corentings/chess's.
// If Stockfish is missing or fails, the package's own search moves in its place.
package chess

import _ "embed"

//go:generate go test -run TestManifest -update

// Manifest is the game's manifest, as JSON.
//
//go:embed manifest.json
var Manifest []byte

// The manifest's id and version.
const (
	GameID  = "chess"
	Version = "1.0.0"
)
