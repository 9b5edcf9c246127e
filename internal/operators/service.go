// Package operators knows a studio's operators.
package operators

// Service is safe for concurrent use.
type Service struct{}
