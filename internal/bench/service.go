// Package bench runs series.
package bench

// Service is safe for concurrent use.
type Service struct{}
