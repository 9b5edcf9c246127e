package ratings

import (
	"cmp"
	"math"
)

const (
	eloStart = 1500
	eloK     = 32
	eloScale = 400
)

type elo struct{}

func (elo) Initial() Rating        { return Rating{Mu: eloStart} }
func (elo) Shown(r Rating) float64 { return r.Mu }

func (e elo) Rate(teams []Team, weight float64) [][]Rating {
	after := before(teams)
	if !counts(e, teams, weight) {
		return after
	}
	a, b := &after[0][0], &after[1][0]
	score := float64(1+cmp.Compare(teams[1].Rank, teams[0].Rank)) / 2
	expected := 1 / (1 + math.Pow(10, (b.Mu-a.Mu)/eloScale))
	gain := weight * eloK * (score - expected)
	a.Mu += gain
	b.Mu -= gain
	return after
}
