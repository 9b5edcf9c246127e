package store

// The environments of a studio.
const (
	Test = "test"
	Live = "live"
)

// Tenant is one environment of one studio. Two environments of a studio share its games and
// their manifest versions, and nothing else.
type Tenant struct{ Studio, Env string }
