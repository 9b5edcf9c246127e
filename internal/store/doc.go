// Package store is the way into PostgreSQL, and keeps tenants apart.
//
// The database enforces the separation, not the queries. Every pooled connection takes the role
// seatline_app, which row-level security holds to the tenant of the current transaction. So a
// query never names its tenant, and another tenant's row reads as "not found". With no tenant,
// only the global tables have rows.
//
// The queries are in the sql folder, the schema is in migrations, and sqlc generates package db
// from both.
package store
