package ladders

import (
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/ratings"
)

// Systems are the names of the ratings that every ladder keeps. The first is the default.
var Systems = [...]string{ratings.WengLin, ratings.TrueSkill, ratings.Elo}

func system(i int) ratings.System {
	s, _ := ratings.Named(Systems[i])
	return s
}

// Standing is one entrant in one pool. The zero value has not played.
type Standing struct {
	// Skills are in the order of Systems.
	Skills [len(Systems)]Skill `json:"skills,omitzero"`
	Record Record              `json:"record,omitzero"`
}

// Skill is an entrant's rating in one system, which means nothing until it has Matches.
type Skill struct {
	Mu      float64 `json:"mu,omitzero"`
	Sigma   float64 `json:"sigma,omitzero"`
	Matches int64   `json:"matches,omitzero"`
}

func (s Standing) rating(i int) ratings.Rating {
	if s.Skills[i].Matches == 0 {
		return system(i).Initial()
	}
	return ratings.Rating{Mu: s.Skills[i].Mu, Sigma: s.Skills[i].Sigma}
}

// Shown is what the ladder of Systems[i] is ordered by.
func (s Standing) Shown(i int) float64 { return system(i).Shown(s.rating(i)) }

// Record is how an entrant's matches went.
type Record struct {
	// Rated matches had another commander or pool entry on an opposing side, and Exhibition ones did not.
	Rated      Counts `json:"rated,omitzero"`
	Exhibition Counts `json:"exhibition,omitzero"`
	// Drove and Helped are of the rated matches. Helped counts those in which the owner had a hand.
	Drove  entry.Ticks `json:"drove,omitzero"`
	Helped int64       `json:"helped,omitzero"`
}

func (r Record) plus(s Record) Record {
	return Record{r.Rated.plus(s.Rated), r.Exhibition.plus(s.Exhibition), r.Drove.Plus(s.Drove), r.Helped + s.Helped}
}

// Counts has each match exactly once.
type Counts struct {
	Wins      int64 `json:"wins,omitzero"`
	Losses    int64 `json:"losses,omitzero"`
	Draws     int64 `json:"draws,omitzero"`
	Forfeits  int64 `json:"forfeits,omitzero"`
	Abandoned int64 `json:"abandoned,omitzero"`
}

func (c Counts) plus(d Counts) Counts {
	return Counts{c.Wins + d.Wins, c.Losses + d.Losses, c.Draws + d.Draws, c.Forfeits + d.Forfeits, c.Abandoned + d.Abandoned}
}

// Matches is all of them.
func (c Counts) Matches() int64 { return c.Wins + c.Losses + c.Draws + c.Forfeits + c.Abandoned }

// WinRate is the Wilson 95% interval of wins among all matches.
func (c Counts) WinRate() (low, high float64) {
	return ratings.Wilson(float64(c.Wins), float64(c.Matches()))
}
