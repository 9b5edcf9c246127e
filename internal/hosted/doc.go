// Package hosted plays the game's side of a match on a studio's sandboxed module.
//
// Frames, decisions and bots are the Go SDK's: this package is an adapter that calls the module, and a
// carrier that hands messages to the match in this process. The module has authority over the game's
// state, and is trusted with nothing else.
//
// # What makes a match rebuildable
//
// A module's state must follow from its record alone: from the seed, or in a persistent match from a checkpoint.
//   - Intents, mandates and seats reach the module in the record's own spelling, and only when it has them.
//   - Bots run in a second instance, and see copies.
//   - A JavaScript module's reads draw on a Math.random of their own. In a persistent match its changes draw on one
//     that each tick seeds afresh, so that a checkpoint need not hold it.
//
// # Failure
//
// A checkpoint that fails to load is passed over. Whatever else a module does wrong ends its match, with a
// *policyrunner.Error that names the method. An observation, event or report that fails its schema on the way to
// an agent is withheld by the match, as any game's is.
package hosted
