// Package agentapi is the edge that agents call: MCP over streamable HTTP, at /g/{studio}/{game}/mcp.
//
// It keeps no session. Each request is authenticated against PostgreSQL, which also says which manifest
// version the agent sees and where it sits; the tools then ask the match's holder. So any replica serves
// any request, on every revision of the protocol. Only a call that goes straight to a running match may use
// what the replica recalls of its agent, and it is served again if the match turns out to have ended.
//
// A program can hold a WebSocket at /g/{studio}/{game}/stream instead, which is one wait after another, and acts.
//
// A refusal of the credential is HTTP 401. Every other refusal is a tool error with a code from the closed
// set, and no error quotes its input.
package agentapi
