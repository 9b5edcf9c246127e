// Package migrations embeds the database schema, as goose migrations that only go forward.
//
// A table of tenant data declares
//
//	studio_id text NOT NULL DEFAULT current_studio(),
//	env       text NOT NULL DEFAULT current_env(),
//
// starts its keys and foreign keys with those columns, and is passed to CALL isolate('name').
// The tests of internal/store fail on any other table that they do not list as global.
package migrations

import "embed"

// Files holds every migration.
//
//go:embed *.sql
var Files embed.FS
