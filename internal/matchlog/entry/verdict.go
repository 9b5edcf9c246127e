package entry

import "regexp"

// A verdict's defaults and limits.
const (
	DefaultPool = "default"
	MaxWeight   = 10
	CodeShape   = `1 to 48 of a-z, 0-9, "_", "." and "-", beginning with a letter or a digit`
)

// IsCode reports whether text can be a pool or a reason. Free text could name a player, and a row cannot be erased.
var IsCode = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,47}$`).MatchString

// Verdict is the studio's word on whether a match counts.
type Verdict struct {
	Rated bool `json:"rated"`
	// Pool names the ladder.
	Pool   string  `json:"pool"`
	Weight float64 `json:"weight"`
}

// Amendment names the entries whose verdict a row replaces: all of one match's.
type Amendment struct {
	First  int64  `json:"first"`
	Count  int    `json:"count"`
	Reason string `json:"reason,omitzero"`
}

// Ratable reports whether a verdict may rate the match at all.
func (r *Result) Ratable() bool {
	return !r.SameOwnerOpposed && !r.Trial && (r.AttestedBy == "server" || r.AttestedBy == "hosted")
}

// Counts reports whether the match belongs in a rating under a verdict.
func (r *Result) Counts(v Verdict) bool { return v.Rated && r.Ratable() && r.Ending == Final }
