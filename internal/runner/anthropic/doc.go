// Package anthropic asks a model through Anthropic's Messages API, streaming, with prompt caching.
//
// It makes one attempt for each call, and reads nothing from the environment. Its SDK is slow to compile,
// so only cmd/seatline-agent imports it, and its tests are there.
package anthropic
