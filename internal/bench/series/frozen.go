package series

// Frozen is a series as it runs, with every default filled in. It has no policy's source, and can be published.
type Frozen struct {
	Name  string `json:"name"`
	Terms Terms  `json:"terms"`
	// ComparisonHash is that of Terms.
	ComparisonHash string      `json:"comparisonHash"`
	GameVersion    string      `json:"gameVersion"`
	Entrants       []Lineup    `json:"entrants"`
	References     []Lineup    `json:"references,omitzero"`
	Scenarios      []Scenario  `json:"scenarios"`
	Runs           int         `json:"runs"`
	Replays        bool        `json:"replays"`
	Guardrails     []Guardrail `json:"guardrails,omitzero"`
}

// Terms are all that can change an entrant's result, and nothing else: no names, and no guardrails.
type Terms struct {
	Game  Game   `json:"game"`
	Track string `json:"track"`
	// Sandbox names the engine and the price list of fuel.
	Sandbox string `json:"sandbox"`
	// Scenarios have no names here.
	Scenarios    []Scenario `json:"scenarios"`
	Permutations string     `json:"permutations"`
	// Opponents are a gauntlet's references. Where entrants play each other, they are the entrants.
	Opponents     []map[string]Driver `json:"opponents,omitzero"`
	Budget        *Budget             `json:"budget,omitzero"`
	PracticeSeeds *Range              `json:"practiceSeeds,omitzero"`
	// Rating is empty in a solo series.
	Rating string `json:"rating,omitzero"`
}

// Game is the version that is played.
type Game struct {
	ID          string `json:"id"`
	SurfaceHash string `json:"surfaceHash"`
	// Module is a hosted module's SHA-256. A studio's own simulator is known only by its manifest.
	Module string `json:"module,omitzero"`
}

// Lineup is a frozen entrant: who drives each role.
type Lineup struct {
	Name  string            `json:"name"`
	Roles map[string]Driver `json:"roles"`
}

// Driver has one of Bot, Policy and Model.
type Driver struct {
	Bot string `json:"bot,omitzero"`
	// Policy is the SHA-256 of the built program.
	Policy string `json:"policy,omitzero"`
	Model  string `json:"model,omitzero"`
	// Plays is Policy or Live, for a model.
	Plays string `json:"plays,omitzero"`
}
