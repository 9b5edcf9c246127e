package results

import (
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/ratings"
)

const (
	win  = "win"
	draw = "draw"
	loss = "loss"
)

var points = map[string]float64{win: 1, draw: 0.5, loss: 0}

// Record counts sides' outcomes. A forfeit is also one of the losses, or of the truncated.
type Record struct {
	Wins      int `json:"wins"`
	Draws     int `json:"draws"`
	Losses    int `json:"losses"`
	Truncated int `json:"truncated"`
	Forfeits  int `json:"forfeits"`
	// WinRate is of final trials, with Wilson's interval. Score counts a draw as half a win.
	WinRate *Estimate `json:"winRate,omitzero"`
	Score   *Estimate `json:"score,omitzero"`
}

func (r *Record) add(t *series.Trial, side *series.Side) {
	if side.Forfeit != "" {
		r.Forfeits++
	}
	r.count(t, side.Outcome)
}

func (r *Record) count(t *series.Trial, outcome string) {
	switch {
	case t.Disposition != series.Final:
		r.Truncated++
	case outcome == win:
		r.Wins++
	case outcome == draw:
		r.Draws++
	default:
		r.Losses++
	}
}

func (r Record) decided() int { return r.Wins + r.Draws + r.Losses }

// rated returns the record with its rates.
func (r Record) rated() Record {
	if n := r.decided(); n > 0 {
		low, high := ratings.Wilson(float64(r.Wins), float64(n))
		r.WinRate = &Estimate{round(float64(r.Wins) / float64(n)), new(round(low)), new(round(high))}
		r.Score = &Estimate{Value: round((float64(r.Wins) + float64(r.Draws)/2) / float64(n))}
	}
	return r
}

// tally keeps a record for each key.
type tally[K comparable] map[K]*Record

func (t tally[K]) of(key K) *Record {
	if t[key] == nil {
		t[key] = &Record{}
	}
	return t[key]
}
