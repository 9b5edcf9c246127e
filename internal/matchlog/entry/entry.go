package entry

import "time"

// Dispositions of an entry. A match's ending is Final, Interrupted or Aborted, or "truncated" for a trial.
const (
	Final = "final"
	// Forfeit means that the studio put the entrant's team out.
	Forfeit = "forfeit"
	// Abandoned means that the entrant had left its seats before its team's outcome. The outcome is still its team's.
	Abandoned   = "abandoned"
	Interrupted = "interrupted"
	Aborted     = "aborted"
)

// Kinds of occupant. Only the first two get entries.
const (
	Commander = "commander"
	PoolEntry = "poolEntry"
	Bot       = "bot"
	Human     = "human"
)

// What an entry lists at most: policies for each seat, and occupants for each side.
const (
	MaxPolicies  = 100
	MaxOccupants = 100
)

// Row is one signed row of a game's log. Exactly one of Result and Amends is set.
type Row struct {
	// Log is the log's origin, as in its checkpoints.
	Log string `json:"log"`
	// Index counts from 0.
	Index int64 `json:"index"`
	// PrevDigest is empty in the first row.
	PrevDigest string    `json:"prevDigest"`
	KeyID      string    `json:"keyId"`
	SignedAt   time.Time `json:"signedAt"`

	Match string `json:"match"`
	// Verdict is the same in all of a match's entries. The match's last amendment replaces it.
	Verdict Verdict    `json:"verdict"`
	Result  *Result    `json:"result,omitzero"`
	Amends  *Amendment `json:"amends,omitzero"`
}

// Result is one entrant's part in one match.
type Result struct {
	// A match's entries are consecutive rows, and this is number Part of Parts, from 1.
	Part  int `json:"part"`
	Parts int `json:"parts"`

	Entrant Entrant `json:"entrant"`
	// Team is where the entrant sat longest, and Side that team's alliance, or else the team.
	Team string `json:"team"`
	Side string `json:"side"`
	// Outcome is the team's "win", "loss" or "draw", or empty. Rank is its side's, and 0 unless Ending is Final.
	Outcome     string `json:"outcome,omitzero"`
	Rank        int    `json:"rank,omitzero"`
	Disposition string `json:"disposition"`
	// Drove sums Seats.
	Drove Ticks  `json:"drove"`
	Seats []Seat `json:"seats"`
	Help  Help   `json:"help"`
	// Sealed is the digest of the entry's private part.
	Sealed string `json:"sealed"`

	// The rest is the same in all of a match's entries.
	Game        string `json:"game"`
	GameVersion string `json:"gameVersion"`
	SurfaceHash string `json:"surfaceHash"`
	Clock       string `json:"clock"`
	// Ending is how the match as a whole ended.
	Ending  string    `json:"ending"`
	EndedAt time.Time `json:"endedAt"`
	Ticks   int64     `json:"ticks"`
	// AttestedBy is "server", "hosted" or "client".
	AttestedBy string `json:"attestedBy"`
	// SameOwnerOpposed is also set if one entrant played opposing sides.
	SameOwnerOpposed bool `json:"sameOwnerOpposed"`
	// Trial marks a benchmark's or a playground's match.
	Trial bool `json:"trial,omitzero"`
	// Sides has every side, the entrant's too, in the manifest's order.
	Sides []Side `json:"sides"`
	// Replay is the SHA-256 of the match's exported replay.
	Replay string `json:"replay"`
	// Incomplete means that frames were lost, so the ticks by driver may be wrong.
	Incomplete bool `json:"incomplete,omitzero"`
}

// Entrant is who had a seat.
type Entrant struct {
	Kind string `json:"kind"`
	// ID is a commander's or a pool entry's public id, or a bot's tier. A human has none.
	ID string `json:"id,omitzero"`
	// Guest is a commander that was made for one seat of this match.
	Guest bool `json:"guest,omitzero"`
}

// Ticks are counted by who really drove, until the team was out.
type Ticks struct {
	// Live is the agent, while it was present. Its policy may have been playing too.
	Live   int64 `json:"live,omitzero"`
	Policy int64 `json:"policy,omitzero"`
	Bot    int64 `json:"bot,omitzero"`
	// Human, in an entry, is the owner in a seat that they took from their commander.
	Human int64 `json:"human,omitzero"`
	// Held is nobody.
	Held int64 `json:"held,omitzero"`
}

// Plus adds two counts.
func (t Ticks) Plus(u Ticks) Ticks {
	return Ticks{t.Live + u.Live, t.Policy + u.Policy, t.Bot + u.Bot, t.Human + u.Human, t.Held + u.Held}
}

// Total is all of them.
func (t Ticks) Total() int64 { return t.Live + t.Policy + t.Bot + t.Human + t.Held }

// Seat sums an entrant's tenures of one seat.
type Seat struct {
	Team  string `json:"team"`
	Role  string `json:"role"`
	Drove Ticks  `json:"drove"`
	// Policies are the SHA-256 of each built policy that played, in order.
	Policies []string `json:"policies,omitempty"`
}

// Help is what the entrant's owner did after the start.
type Help struct {
	// Intents are those that the owner made in the entrant's seats.
	Intents int64 `json:"intents,omitzero"`
	// Takeovers counts the times that they took a seat from it.
	Takeovers int64 `json:"takeovers,omitzero"`
	// Mandates counts changes of its mandate, by them or by the studio.
	Mandates int64 `json:"mandates,omitzero"`
	// Supervised means that its deploys or its moves needed their approval at some time.
	Supervised bool `json:"supervised,omitzero"`
}

// Side is a team that stands alone, or an alliance.
type Side struct {
	Name string `json:"name"`
	// Outcome is the best of its teams'.
	Outcome string `json:"outcome,omitzero"`
	Rank    int    `json:"rank,omitzero"`
	// Occupants had its seats, the longest first. Omitted counts those past the limit.
	Occupants []Occupant `json:"occupants"`
	Omitted   int        `json:"omitted,omitzero"`
}

// Occupant is one entrant in one seat. A bot that stood in for an absent agent is not one.
type Occupant struct {
	Entrant
	Team  string `json:"team"`
	Role  string `json:"role"`
	Ticks int64  `json:"ticks"`
}
