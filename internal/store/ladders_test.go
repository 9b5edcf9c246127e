package store_test

func init() {
	one := [][]byte{[]byte("{}")}
	unwalked["TryLockLadders"] = "touches no table"
	byQuery["ListLadderAmendments"] = with{"First": 0}
	byQuery["ListLadderSteps"] = with{"Positions": []int64{1}}
	byQuery["AddLadderSteps"] = with{"Positions": []int64{2}, "Befores": one, "Moves": one}
	byQuery["SaveStandings"] = with{"Standings": one, "WengLin": []float64{2}, "Trueskill": []float64{2}, "Elo": []float64{2}}
}
