package watch

import "time"

// Mode is the human's part in a match.
type Mode string

// The modes.
const (
	Watch   Mode = "watch"
	Against Mode = "against"
	Beside  Mode = "beside"
)

// Scene is a match at one tick. The types here are mirrored in static/types.js.
type Scene struct {
	// Match differs from one match to the next.
	Match int  `json:"match"`
	Mode  Mode `json:"mode"`
	// PlayerURL is the service's own page for the commander's owner.
	PlayerURL string `json:"playerUrl"`
	Tick      int    `json:"tick"`
	Ticks     int    `json:"ticks"`
	TickRate  int    `json:"tickRate"`
	SwapIn    int    `json:"swapIn"`
	// Walls has a row of text for each row of cells, with # for a wall.
	Walls []string `json:"walls"`
	Gems  []Gem    `json:"gems"`
	// Sides has the agent's first.
	Sides []Side `json:"sides"`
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

// Side is one team.
type Side struct {
	Team   string  `json:"team"`
	Score  int     `json:"score"`
	It     bool    `json:"it"`
	Pieces []Piece `json:"pieces"`
	// Sight is laid out like Scene.Walls, with o for a cell that this side sees.
	Sight   []string `json:"sight"`
	Signals []Signal `json:"signals"`
}

// Piece is one player on the field.
type Piece struct {
	Seat
	Motion
	Points int  `json:"points"`
	Frozen bool `json:"frozen"`
	// Ghost is set by the fog: the piece was here when it was last seen.
	Ghost bool `json:"ghost"`
	// Visible and Known are what the other side has of it.
	Visible bool  `json:"-"`
	Known   Point `json:"-"`
}

// Seat is who drives a piece.
type Seat struct {
	Role       string `json:"role"`
	Name       string `json:"name"`
	Controller string `json:"controller"`
	BotLevel   string `json:"botLevel"`
	Readiness  string `json:"readiness"`
	LinkDown   bool   `json:"linkDown"`
	Card       *Card  `json:"card"`
	Pause      *Pause `json:"pause"`
}

// Motion is what the fog hides of a piece.
type Motion struct {
	Point
	// Next is the cell of its next step, and Stride how much of that step it has earned.
	Next    Point   `json:"next"`
	Stride  float64 `json:"stride"`
	Goal    *Point  `json:"goal"`
	Dashing bool    `json:"dashing"`
	// Charge rises to 1, when it can dash.
	Charge float64 `json:"charge"`
}

// Card is the public face of an AI's seat.
type Card struct {
	Kind            string `json:"kind"`
	Mode            string `json:"mode"`
	Harness         string `json:"harness"`
	Model           string `json:"model"`
	HarnessVerified bool   `json:"harnessVerified"`
}

// Pause is why a seat makes the match stand still.
type Pause struct {
	Why   string    `json:"why"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until,omitzero"`
}

// Signal is an entry of a team's board. Only "meet" has a cell.
type Signal struct {
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	From  string `json:"from"`
	State string `json:"state"`
	Tick  int    `json:"tick"`
	X     int    `json:"x"`
	Y     int    `json:"y"`
}

// Result is how a match ended: red first, then blue.
type Result struct {
	Disposition string    `json:"disposition"`
	Names       [2]string `json:"names"`
	Scores      [2]int    `json:"scores"`
}
