// Package model is what the runner and its providers share: a conversation, a reply, and the kinds of failure.
//
// A provider makes one attempt for each call, and the runner decides on retries. A key goes only to its
// [Endpoint], and is cut out of every error.
package model
