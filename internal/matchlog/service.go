// Package matchlog keeps the signed log of results.
package matchlog

// Service is safe for concurrent use.
type Service struct{}
