// Package audit tries a running game's boundary from outside, and reports on a Safety Card.
//
// It has only what an agent has: the MCP URL, one token and the official client. It learns the game from what is
// served, and the judge of every value, sent or received, is a JSON Schema validator that is not the service's guard.
// The server is not trusted: answers, pages and calls are bounded, redirects are not followed, and no schema can
// load a file or a URL.
//
// It harms nothing but its own seat's play. Probes of intents answer a turn that does not exist, so they are checked
// and never applied; only the last two checks really play. No call that it makes could deploy or publish, even on a
// server that lets everything through.
//
// A check passes only if it ran to its end, tried something and saw no fault. Otherwise it failed, or it is "not
// checked" with the reason.
package audit
