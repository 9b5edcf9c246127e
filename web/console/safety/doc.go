// Package safety is the console's "Safety": what agents of a game can read and do, and its Safety Cards.
//
// The hash, modes, scopes and attestations are the service's own word. A card is only that of the operator who
// uploaded it: it is parsed, bounded, stored as JSON and drawn as text, and it never changes what the game may do.
// A card that is refused leaves those before it in place.
package safety
