package matchlog

import (
	"cmp"
	"context"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const maxAmendments = 100

func patched(v entry.Verdict, patch *pb.Verdict) entry.Verdict {
	if patch == nil {
		return v
	}
	return entry.Verdict{Rated: *cmp.Or(patch.Rated, &v.Rated), Pool: *cmp.Or(patch.Pool, &v.Pool), Weight: *cmp.Or(patch.Weight, &v.Weight)}
}

// Amend changes the fields of a match's verdict that a patch has, and returns the row that holds the verdict now.
// If nothing changes it adds no row, so it is safe to repeat.
func (s *Service) Amend(ctx context.Context, t store.Tenant, match string, patch *pb.Verdict, reason string) (entry.Signed, error) {
	if patch == nil || patch.Rated == nil && patch.Pool == nil && patch.Weight == nil {
		return entry.Signed{}, fault.New(fault.Invalid, "verdict must have rated, pool or weight")
	}
	if reason != "" && !entry.IsCode(reason) {
		return entry.Signed{}, fault.New(fault.Invalid, "reason must be %s", entry.CodeShape)
	}
	if err := lobby.CheckVerdict(patch); err != nil {
		return entry.Signed{}, err
	}
	if err := s.ensureLogged(ctx, t, match); err != nil {
		return entry.Signed{}, err
	}
	var standing entry.Signed
	added, err := s.append(ctx, t, func(q *db.Queries) (string, []Draft, error) {
		rows, err := decode(q.ListLogOfMatch(ctx, match))
		if err != nil {
			return "", nil, err
		}
		if len(rows) == 0 {
			return "", nil, fault.New(fault.Conflict, "the match has no entry, since no commander or pool entry played in it")
		}
		first := rows[0]
		standing = rows[len(rows)-1]
		next := patched(standing.Verdict, patch)
		switch {
		case next == standing.Verdict:
			return "", nil, nil
		case next.Rated && !first.Result.Ratable():
			return "", nil, fault.New(fault.Conflict, "the match can never be rated: one owner played opposing sides, a client attested it, or it was a benchmark's or a playground's")
		case len(rows)-first.Result.Parts >= maxAmendments:
			return "", nil, fault.New(fault.QuotaExceeded, "a match's verdict can be amended %d times", maxAmendments)
		}
		amends := &entry.Amendment{First: first.Index, Count: first.Result.Parts, Reason: reason}
		return first.Result.Game, []Draft{{Row: entry.Row{Match: match, Verdict: next, Amends: amends}}}, nil
	})
	if added.Body == nil {
		return standing, err
	}
	return added, err
}

// ensureLogged lets a studio amend a match the moment that it has ended, with no race against the queue.
func (s *Service) ensureLogged(ctx context.Context, t store.Tenant, match string) error {
	q := s.Store.For(t)
	if rows, err := q.ListLogOfMatch(ctx, match); err != nil || len(rows) > 0 {
		return err
	}
	switch row, err := q.GetMatch(ctx, match); {
	case store.IsNotFound(err):
		return lobby.ErrNotFound
	case err != nil:
		return err
	case row.EndedAt == nil:
		return fault.New(fault.Conflict, "the match has not ended, so it is not in the log yet")
	}
	return s.sign(ctx, t, match)
}
