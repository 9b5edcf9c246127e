// Package openai asks a model through the Chat Completions API, streaming, at OpenAI or any server that copies it.
//
// It makes one attempt for each call, after it has learnt which parameters the server takes, and reads nothing from
// the environment. Its SDK is slow to compile, so only cmd/seatline-agent imports it, and its tests are there.
package openai
