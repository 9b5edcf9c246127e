// Package surface derives from a manifest all that an agent or a studio reads about a game: JSON Schemas,
// TypeScript and Go types, the MCP tool list, briefing topics, skills, and the two hashes.
//
// It is a pure function of a checked manifest and knows no transport. Three rules hold throughout:
//
//   - Only what the service serves is listed or taught. The table in served.go decides.
//   - What a model pays for on every turn (the tool list) or in one result (the topic lines, a page) has a
//     size limit that holds for any manifest. What does not fit moves into a topic; nothing is dropped.
//   - Every text is ours or the studio's. No caller's input is ever quoted back.
package surface
