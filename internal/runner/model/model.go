package model

import (
	"context"
	"encoding/json"
)

// Provider asks a model for its next turn.
type Provider interface {
	// Reply's error is an [*Error]. If the model had begun, a reply comes with it, with the usage so far.
	Reply(context.Context, Request) (*Reply, error)
}

// Request is a whole conversation.
type Request struct {
	System, Opening string
	Tools           []Tool
	Turns           []Turn
	MaxOutput       int64

	// The rest is for a script, which cannot read the opening.

	// Number counts the turns so far, those that were dropped too.
	Number    int
	Roles     []string
	Authoring bool
}

// Tool is one of the game's.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
}

// Turn is a reply with all that answers it, so that a call and its result cannot be parted.
type Turn struct {
	Text  string
	Calls []Call
	// Thinking goes back to the provider that wrote it, and holds only while all before it is unchanged.
	Thinking string
	// Note is the runner's word, after the results.
	Note string
}

// Call is a use of a tool.
type Call struct {
	ID, Name string
	// Arguments are any text in a reply, and a JSON object in a request.
	Arguments string
	// Extra is JSON that the provider wants back with the call.
	Extra  string
	Result string
	Failed bool
}

// Stop is why a reply ended.
type Stop int

// The reasons.
const (
	Finished Stop = iota
	// OutputFull and WindowFull cut a reply off.
	OutputFull
	WindowFull
	Refused
)

// Reply is a turn whose calls have yet to be made.
type Reply struct {
	Turn
	Stop  Stop
	Usage Usage
}

// Usage is one call's tokens. Nil is unknown.
type Usage struct {
	Input, Output *int64
	// CacheRead and CacheWrite are parts of Input.
	CacheRead, CacheWrite int64
}
