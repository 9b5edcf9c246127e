package watch

// Scene is a match at one tick. The types here are mirrored in static/watch.js.
type Scene struct {
	Tick     int `json:"tick"`
	Ticks    int `json:"ticks"`
	TickRate int `json:"tickRate"`
	SwapIn   int `json:"swapIn"`
	// Walls has a row of text for each row of cells, with # for a wall.
	Walls []string `json:"walls"`
	Gems  []Gem    `json:"gems"`
	Sides []Side   `json:"sides"`
}

// Point is a cell.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Gem is a gem on the floor.
type Gem struct {
	X     int `json:"x"`
	Y     int `json:"y"`
	Value int `json:"value"`
}

// Side is one player, and who drives it.
type Side struct {
	Team       string `json:"team"`
	Name       string `json:"name"`
	Controller string `json:"controller"`
	Driver     string `json:"driver"`
	BotLevel   string `json:"botLevel"`
	Readiness  string `json:"readiness"`
	LinkDown   bool   `json:"linkDown"`

	X       int    `json:"x"`
	Y       int    `json:"y"`
	Goal    *Point `json:"goal"`
	Score   int    `json:"score"`
	Tags    int    `json:"tags"`
	It      bool   `json:"it"`
	Frozen  bool   `json:"frozen"`
	Dashing bool   `json:"dashing"`
	// Sight is laid out like Scene.Walls, with o for a cell that this side sees.
	Sight []string `json:"sight"`
}

// Result is how a match ended: red first, then blue.
type Result struct {
	Disposition string    `json:"disposition"`
	Names       [2]string `json:"names"`
	Scores      [2]int    `json:"scores"`
}
