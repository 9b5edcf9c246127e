package manifest

// Control holds the modes that a game declares. A nil mode is not declared.
type Control struct {
	Intents  IntentsMode
	Sequence *SequenceMode
	Policy   *PolicyMode
	Practice *PracticeMode
	Pool     *PoolMode
	Stream   *StreamMode
	Chat     *ChatMode
	Pausable *PausableMode
	Signals  *SignalsMode
}

// IntentsMode is the rate at which one seat may send intents.
type IntentsMode struct {
	PerSecond float64
	Burst     int
}

// SequenceMode bounds a plan of tick-relative steps.
type SequenceMode struct{ MaxSteps, MaxTicksAhead, MinSpacingTicks int }

// PolicyMode bounds a sandboxed policy.
type PolicyMode struct {
	Runtimes          []string
	Hz                float64
	MsPerCall         int
	MemoryBytes       int
	MaxArtifactBytes  int
	MaxIntentsPerCall int
	MaxLogLines       int
	MaxLogLineBytes   int
}

// PracticeMode bounds headless practice.
type PracticeMode struct{ MaxTicks, Concurrent int }

// PoolMode bounds published policies.
type PoolMode struct{ MaxPublishedPerPrincipal int }

// StreamMode bounds a program that acts at tick rate.
type StreamMode struct {
	MaxHz          float64
	IntentsPerTick int
}

// ChatMode bounds messages between an owner and their agent.
type ChatMode struct {
	MaxTellChars, MaxSayChars int
	Ping                      *Node
}

// PausableMode lets an absent agent stop the match. Zero MaxPauseSeconds sets no limit.
type PausableMode struct{ MaxPauseSeconds int }

// SignalsMode bounds team signals.
type SignalsMode struct {
	PerSecond                           float64
	Burst, MaxOpen, TTLTicks, KeepTicks int
}
