package commanders

// edge is what a replica remembers of agents between their calls.
type edge struct {
	activity activity
}
