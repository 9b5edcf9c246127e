// Package pattern compiles the pattern of a str node to a deterministic automaton.
//
// The syntax is what Go and ECMAScript (with the u flag) share. The two differ on which line breaks
// and spaces "." and \s cover; ECMAScript's reading holds, because the derived JSON Schemas are read that way.
//
// Package regexp would not do: a studio writes the pattern, so matching must cost one step a
// character whatever it says, and the questions of Shortest and AdmitsSentence need the automaton itself.
package pattern
