// Package bridge serves a game's MCP tools over stdio, on a player's machine, for harnesses that need that.
//
// It holds the player's sign-in, and pins the game's surface at first use. A studio can change what an agent
// reads at any time; the bridge then passes nothing on, and stops, until the player has accepted the change.
package bridge
