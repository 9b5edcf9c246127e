package traces

import (
	"cmp"
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	// KeptNotes is how many of a match's newest notes stay. Older ones go pruneEvery at a time.
	KeptNotes  = 5000
	pruneEvery = 250
)

// period is one of the lengths of time by which counts are stored.
type period struct{ length, kept time.Duration }

var minutes, hours = period{time.Minute, 7 * time.Hour}, period{time.Hour, 31 * 24 * time.Hour}

// Save stores a checkpoint's trace, in the checkpoint's transaction.
func Save(ctx context.Context, q *db.Queries, match string, t matches.Trace) error {
	if err := cmp.Or(saveNotes(ctx, q, match, t.Notes), saveTrouble(ctx, q, match, t)); err != nil {
		return err
	}
	// In one order, so that two matches that are the first at once cannot deadlock.
	for milestone := matches.Milestones(1); milestone <= t.Reached; milestone <<= 1 {
		if t.Reached&milestone != 0 {
			if err := q.ReachMilestone(ctx, db.ReachMilestoneParams{Game: t.Game, Milestone: int16(milestone)}); err != nil {
				return err
			}
		}
	}
	if t.Counts == (matches.Counts{}) {
		return nil
	}
	return cmp.Or(minutes.add(ctx, q, t.Game, t.Counts), hours.add(ctx, q, t.Game, t.Counts))
}

func saveNotes(ctx context.Context, q *db.Queries, match string, notes []matches.Note) error {
	if len(notes) == 0 {
		return nil
	}
	rows := db.SaveNotesParams{Match: match}
	for _, n := range notes {
		text, err := json.Marshal(n)
		if err != nil {
			return err
		}
		rows.Entries, rows.Numbers, rows.Notes = append(rows.Entries, n.Entry), append(rows.Numbers, n.Note), append(rows.Notes, string(text))
	}
	err := q.SaveNotes(ctx, rows)
	if oldest := OldestNote(notes[len(notes)-1].Note); err == nil && oldest > OldestNote(notes[0].Note-1) {
		err = q.PruneNotes(ctx, db.PruneNotesParams{Match: match, Oldest: oldest})
	}
	return err
}

// OldestNote is the number of the oldest note that is kept, in a match that has made so many.
func OldestNote(made int64) int64 { return 1 + max(0, made-KeptNotes)/pruneEvery*pruneEvery }

func saveTrouble(ctx context.Context, q *db.Queries, match string, t matches.Trace) error {
	c := t.Counts
	if !c.Troubled() {
		return nil
	}
	latest, err := json.Marshal(t.Latest)
	if err != nil {
		return err
	}
	return q.AddTrouble(ctx, db.AddTroubleParams{
		Match: match, Game: t.Game, Rejected: c.Rejected, Withheld: c.Withheld, Failures: c.Failures, Outages: c.Outages, Latest: latest,
	})
}

// add adds to the current period. Whoever must begin a row also clears the old ones away.
func (p period) add(ctx context.Context, q *db.Queries, game string, c matches.Counts) error {
	row := db.AddCountsParams{
		Game: game, Seconds: int32(p.length.Seconds()), Applied: c.Applied, Rejected: c.Rejected, Withheld: c.Withheld,
		Failures: c.Failures, Outages: c.Outages, Trips: c.Trips, TripSum: c.TripSum, TripMax: c.TripMax,
	}
	if added, err := q.AddCounts(ctx, row); err != nil || added > 0 {
		return err
	}
	return cmp.Or(q.BeginCounts(ctx, db.BeginCountsParams(row)),
		q.PruneCounts(ctx, db.PruneCountsParams{Game: game, Seconds: row.Seconds, Keep: p.kept.Seconds()}))
}
