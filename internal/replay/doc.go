// Package replay writes a match's stored record as a replay, for its studio.
//
// The rows hold authority, and an export only reads them: a page at a time, outside any transaction, so a slow
// reader holds no connection. The match's snapshot fixes where the replay ends. If a persistent match's window
// rolls past what is still to be read, the export fails rather than leave a gap.
//
// Reading and verifying are the Go SDK's, since a studio does both without the service.
package replay
