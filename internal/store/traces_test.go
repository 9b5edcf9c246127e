package store_test

import (
	"math"
	"time"
)

func init() {
	byQuery["SaveNotes"] = with{"Entries": []int64{2}, "Numbers": []int64{2}, "Notes": []string{"{}"}}
	byQuery["ListNotesAfter"] = with{"Entry": 0}
	byQuery["ListNotesBefore"] = with{"Entry": 2}
	byQuery["ListChunksFrom"] = with{"Refusing": false}
	byQuery["ListChunksDownFrom"] = with{"Refusing": false}
	byQuery["AddCounts"] = with{"Seconds": math.MaxInt32}
	byQuery["PruneCounts"] = with{"Seconds": math.MaxInt32}
	byQuery["SumCounts"] = with{"Seconds": math.MaxInt32, "Since": time.Unix(0, 0)}
	byQuery["ReachMilestone"] = with{"Milestone": 2}
}
