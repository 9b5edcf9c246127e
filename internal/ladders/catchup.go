package ladders

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store/db"
)

// pageRows is how much of the log one statement covers.
const pageRows = 1000

// catchUp counts a game's log to its end, in the caller's transaction. It returns false if another api is at it.
func catchUp(ctx context.Context, q *db.Queries, game string) (bool, error) {
	if mine, err := q.TryLockLadders(ctx, game); err != nil || !mine {
		return false, err
	}
	at, err := q.GetLadderProgress(ctx, game)
	if err != nil || at.Counted >= at.LogSize {
		return true, err
	}
	p := pass{book: book{q, game, map[key]Standing{}}, verdicts: map[int64]entry.Verdict{}}
	return true, p.run(ctx, at.Counted, at.LogSize)
}

// pass is one catch-up.
type pass struct {
	book
	// verdicts has the last amendment of each match that is to be counted, by the index of its first entry.
	verdicts map[int64]entry.Verdict
}

func (p pass) run(ctx context.Context, counted, size int64) error {
	if counted == 0 {
		if err := p.q.ClearLadders(ctx, p.game); err != nil {
			return err
		}
	}
	from, err := p.readAmendments(ctx, counted, size)
	if err != nil {
		return err
	}
	// The matches that are counted again may have older amendments too.
	if _, err := p.readAmendments(ctx, from, counted); err != nil {
		return err
	}
	for below := counted; below > from; below -= pageRows {
		if err := p.undo(ctx, max(from, below-pageRows), below); err != nil {
			return err
		}
	}
	if err := p.replay(ctx, from, size); err != nil {
		return err
	}
	if err := p.saveOver(ctx, 0); err != nil {
		return err
	}
	return p.q.SetLadderProgress(ctx, db.SetLadderProgressParams{Game: p.game, Counted: size})
}

// readAmendments goes back through some rows, so the first verdict that it meets for a match is the one that holds.
// It returns the earliest entry that they amend, or else first.
func (p pass) readAmendments(ctx context.Context, first, below int64) (earliest int64, err error) {
	for earliest = first; below > first; below -= pageRows {
		bodies, err := p.q.ListLadderAmendments(ctx, db.ListLadderAmendmentsParams{Game: p.game, First: max(first, below-pageRows), Below: below})
		if err != nil {
			return 0, err
		}
		for _, body := range bodies {
			var row entry.Row
			if err := json.Unmarshal([]byte(body), &row); err != nil {
				return 0, fmt.Errorf("an amendment in the log of %s: %w", p.game, err)
			}
			if _, later := p.verdicts[row.Amends.First]; !later {
				p.verdicts[row.Amends.First] = row.Verdict
			}
			earliest = min(earliest, row.Amends.First)
		}
	}
	return earliest, nil
}

// replay reads the log in its own transaction: waiting for a second connection could deadlock a small pool.
func (p pass) replay(ctx context.Context, from, size int64) error {
	var entries []entry.Row // of a match that may go on in the next page
	for ; from < size; from += pageRows {
		stored, err := p.q.ReadLog(ctx, db.ReadLogParams{Game: p.game, First: from, PageSize: int32(min(pageRows, size-from))})
		if err != nil {
			return err
		}
		var matches []match
		for _, s := range stored {
			var row entry.Row
			if err := json.Unmarshal([]byte(s.Body), &row); err != nil {
				return fmt.Errorf("row %d of the log of %s: %w", s.Position, p.game, err)
			}
			if row.Result == nil {
				continue
			}
			if entries = append(entries, row); row.Result.Part < row.Result.Parts {
				continue
			}
			verdict, amended := p.verdicts[entries[0].Index]
			if !amended {
				verdict = row.Verdict
			}
			if m, ok := counting(entries, verdict); ok {
				matches = append(matches, m)
			}
			entries = nil
		}
		if err := p.count(ctx, matches); err != nil {
			return err
		}
	}
	return nil
}
