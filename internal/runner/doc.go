// Package runner has a model play or author through a game's MCP tools, on a player's or an operator's machine.
//
// The model chooses the calls, and has no other tool. The runner holds the limits, the conversation and the retries;
// the service's word decides when a match, or a series' task, has ended. It never sees a provider's key.
//
// A spent limit and a model that fails are endings, as is a provider's outage after its retries. What only the
// operator can mend, such as a wrong key or a changed surface, is an error, and leaves a series' task open.
package runner
