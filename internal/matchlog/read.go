package matchlog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Read returns a game's entries and amendments in order, from an index on; none at the end of the log.
// It goes past the limit to finish a match's entries. An amendment's match is Read(Amends.First, 1).
func (s *Service) Read(ctx context.Context, t store.Tenant, game string, from int64, limit int32) ([]entry.Signed, error) {
	rows, err := decode(s.Store.For(t).ReadLog(ctx, db.ReadLogParams{Game: game, First: from, PageSize: limit}))
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	last := rows[len(rows)-1]
	if last.Result == nil || last.Result.Part == last.Result.Parts {
		return rows, nil
	}
	rest, err := s.Read(ctx, t, game, last.Index+1, int32(last.Result.Parts-last.Result.Part))
	return append(rows, rest...), err
}

// Filter picks some of a game's rows.
type Filter struct {
	// Match picks a match's entries and amendments, and Entrant a commander's or a pool entry's entries.
	Match, Entrant string
	// Below, unless it is 0, picks the rows before that index.
	Below int64
	// Sealed adds the private parts.
	Sealed bool
}

// List returns a game's rows, newest first.
func (s *Service) List(ctx context.Context, t store.Tenant, game string, f Filter, limit int32) ([]entry.Signed, error) {
	if _, err := s.Tenants.Game(ctx, t, game); err != nil {
		return nil, err
	}
	q, below := s.Store.For(t), cmp.Or(f.Below, math.MaxInt64)
	var rows []db.LogRow
	var err error
	switch {
	case f.Match != "":
		rows, err = q.ListLogOfMatch(ctx, f.Match)
		slices.Reverse(rows)
	case f.Entrant != "":
		rows, err = q.ListLogOfEntrant(ctx, db.ListLogOfEntrantParams{Entrant: f.Entrant, Below: below, PageSize: limit})
	default:
		rows, err = q.ListLog(ctx, db.ListLogParams{Game: game, Below: below, PageSize: limit})
	}
	rows = slices.DeleteFunc(rows, func(row db.LogRow) bool {
		return row.Game != game || row.Position >= below || f.Entrant != "" && store.Value(row.Entrant) != f.Entrant
	})
	rows = rows[:min(len(rows), int(limit))]
	all, err := decode(rows, err)
	if err != nil || !f.Sealed {
		return all, err
	}
	return all, addSealed(ctx, q, rows, all)
}

// addSealed gives each of the rows' signed forms its private part, where there is one.
func addSealed(ctx context.Context, q *db.Queries, rows []db.LogRow, signed []entry.Signed) error {
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.Match
	}
	stored, err := q.ListSealedParts(ctx, slices.Compact(ids))
	parts := map[[2]string]jsontext.Value{}
	for _, part := range stored {
		parts[[2]string{part.Match, part.Entrant}] = jsontext.Value(part.Part)
	}
	for i, row := range rows {
		signed[i].Sealed = parts[[2]string{row.Match, store.Value(row.Entrant)}]
	}
	return err
}

// decode takes a query's results.
func decode(rows []db.LogRow, err error) ([]entry.Signed, error) {
	if err != nil {
		return nil, err
	}
	all := make([]entry.Signed, len(rows))
	for i, row := range rows {
		if all[i], err = entry.Decode([]byte(row.Body), row.Sig); err != nil {
			return nil, fmt.Errorf("row %d of the log of %s: %w", row.Position, row.Game, err)
		}
	}
	return all, nil
}
