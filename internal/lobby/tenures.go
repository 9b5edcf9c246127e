package lobby

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store/db"
)

// saveTally stores what the match log will need of each tenure. A note that is stored twice changes nothing.
func (h Holding) saveTally(ctx context.Context, q *db.Queries, c matches.Checkpoint) error {
	for _, n := range c.Snapshot.TallyNotes {
		stint, err := json.Marshal(n.Stint)
		switch {
		case err != nil:
		case n.Stint != nil:
			err = q.SaveStint(ctx, db.SaveStintParams{Match: h.Match, Team: n.Seat.Team, Role: n.Seat.Role, Tenure: n.Tenure, Stint: stint})
		default:
			err = q.NotePlayedPolicy(ctx, db.NotePlayedPolicyParams{
				Match: h.Match, Team: n.Seat.Team, Role: n.Seat.Role, Tenure: n.Tenure, PolicyVersion: int32(n.Policy), Most: entry.MaxPolicies,
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
