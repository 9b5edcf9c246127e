package ladders

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/ratings"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Ladder is one pool of a game, in the order of Systems[System].
type Ladder struct {
	Game, Pool string
	System     int
}

// Named checks a ladder's names. An empty pool or system is the default.
func Named(game, pool, system string) (Ladder, error) {
	l := Ladder{game, cmp.Or(pool, entry.DefaultPool), slices.Index(Systems[:], cmp.Or(system, Systems[0]))}
	switch {
	case !entry.IsCode(l.Pool):
		return l, fault.New(fault.Invalid, "pool must be %s", entry.CodeShape)
	case l.System < 0:
		return l, fault.New(fault.Invalid, "system must be one of %q", Systems)
	}
	return l, nil
}

// Pools lists, by name, those in which a match has been rated.
func (s *Service) Pools(ctx context.Context, t store.Tenant, game, after string, limit int32) ([]string, error) {
	return s.Store.For(t).ListLadderPools(ctx, db.ListLadderPoolsParams{Game: game, After: after, PageSize: limit})
}

// Rung is an entrant on a ladder.
type Rung struct {
	// Place is shared by equal ratings.
	Place   int64
	Entrant Entrant
	Standing
	// Cursor asks for the rungs below this one.
	Cursor string
}

// cursor carries the count of rungs so far, which no query could make quickly on a long ladder.
type cursor struct {
	place, passed int64
	shown         float64
	entrant       string
}

const cursorFormat = "%d %d %g %s"

// Rungs lists a ladder from the top, or from below a rung's cursor.
func (s *Service) Rungs(ctx context.Context, t store.Tenant, l Ladder, after string, limit int32) ([]Rung, error) {
	at := cursor{shown: math.Inf(1)}
	if after != "" {
		if _, err := fmt.Sscanf(after, cursorFormat, &at.place, &at.passed, &at.shown, &at.entrant); err != nil {
			return nil, fault.New(fault.Invalid, "the page's token is not one of a ladder's")
		}
	}
	q := s.Store.For(t)
	rows, err := listBy(ctx, q, l.System, db.ListByWengLinParams{Game: l.Game, Pool: l.Pool, Shown: at.shown, Entrant: at.entrant, PageSize: limit})
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.Entrant
	}
	names, err := s.Entrants(ctx, t, l.Game, ids)
	if err != nil {
		return nil, err
	}
	rungs := make([]Rung, len(rows))
	for i, row := range rows {
		standing, err := decode(row.Standing)
		if err != nil {
			return nil, err
		}
		if at.passed++; standing.Shown(l.System) != at.shown {
			at.place, at.shown = at.passed, standing.Shown(l.System)
		}
		rungs[i] = Rung{at.place, names.Of(row.Entrant), standing, fmt.Sprintf(cursorFormat, at.place, at.passed, at.shown, row.Entrant)}
	}
	return rungs, nil
}

// listBy picks the query that follows a system's index.
func listBy(ctx context.Context, q *db.Queries, system int, page db.ListByWengLinParams) ([]db.ListByWengLinRow, error) {
	switch Systems[system] {
	case ratings.TrueSkill:
		return alike(q.ListByTrueSkill(ctx, db.ListByTrueSkillParams(page)))
	case ratings.Elo:
		return alike(q.ListByElo(ctx, db.ListByEloParams(page)))
	}
	return q.ListByWengLin(ctx, page)
}

func alike[T db.ListByTrueSkillRow | db.ListByEloRow](rows []T, err error) ([]db.ListByWengLinRow, error) {
	all := make([]db.ListByWengLinRow, len(rows))
	for i, row := range rows {
		all[i] = db.ListByWengLinRow(row)
	}
	return all, err
}
