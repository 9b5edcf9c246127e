package store_test

func init() {
	globalTables = append(globalTables, "series_watches")
	for _, query := range []string{"TakeDueSeries", "RewatchSeries", "UnwatchSeries"} {
		unwalked[query] = "is about the watches of every tenant's series"
	}
	byQuery["CreateSeries"] = with{"Series": "new"}
	byQuery["WatchSeries"] = with{"": "spare"}
	byQuery["AddSeriesPolicy"] = with{"Entrant": "new"}
	byQuery["AddTrials"] = with{"Numbers": []int32{3}, "Plans": [][]byte{{}}}
	byQuery["LeaveTrial"] = with{"TrialState": "ended"}
	byQuery["AddSeriesAttempt"] = with{"AttemptID": "new"}
	byQuery["AddEntrant"] = with{"Entrant": "new", "Digest": []byte("new")}
	byQuery["AddTask"] = with{"Task": "new", "Entrant": "new"}
	byQuery["CreatePracticeAllowance"] = with{"Commander": "author"}
}
