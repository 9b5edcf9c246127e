// Package ladders computes records and ratings from the match log.
package ladders

// Service is safe for concurrent use.
type Service struct{}
