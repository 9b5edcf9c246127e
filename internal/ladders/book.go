package ladders

import (
	"context"
	"math"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/store/db"
)

// maxHeld bounds a catch-up's memory: past this many standings, it writes them out.
const maxHeld = 50_000

type key struct{ pool, entrant string }

// book holds the standings that a catch-up has changed, so that each is written once and not once a match.
type book struct {
	q    *db.Queries
	game string
	held map[key]Standing
}

// load takes up the standings of these matches' entrants.
func (b book) load(ctx context.Context, matches []match) error {
	wanted := db.LoadStandingsParams{Game: b.game}
	for _, m := range matches {
		for i := range m.entries {
			k := m.key(i)
			if _, ok := b.held[k]; !ok {
				b.held[k] = Standing{}
				wanted.Pools, wanted.Entrants = append(wanted.Pools, k.pool), append(wanted.Entrants, k.entrant)
			}
		}
	}
	rows, err := b.q.LoadStandings(ctx, wanted)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if b.held[key{row.Pool, row.Entrant}], err = decode(row.Standing); err != nil {
			return err
		}
	}
	return nil
}

func (m match) key(i int) key { return key{m.verdict.Pool, m.entries[i].Result.Entrant.ID} }

// count applies matches in order, and stores how to undo each.
func (b book) count(ctx context.Context, matches []match) error {
	if err := b.load(ctx, matches); err != nil {
		return err
	}
	steps := db.AddLadderStepsParams{Game: b.game}
	for _, m := range matches {
		before := make([]Standing, len(m.entries))
		for i := range before {
			before[i] = b.held[m.key(i)]
		}
		for i, after := range m.apply(before) {
			k := m.key(i)
			b.held[k] = after
			steps.Positions = append(steps.Positions, m.entries[i].Index)
			steps.Pools, steps.Entrants = append(steps.Pools, k.pool), append(steps.Entrants, k.entrant)
			steps.Befores, steps.Moves = append(steps.Befores, encode(before[i])), append(steps.Moves, encode(moves(before[i], after)))
		}
	}
	if err := b.q.AddLadderSteps(ctx, steps); err != nil {
		return err
	}
	return b.saveOver(ctx, maxHeld)
}

// undo takes back the log's rows from first up to below. No later row may be counted.
func (b book) undo(ctx context.Context, first, below int64) error {
	rows, err := b.q.UndoLadderSteps(ctx, db.UndoLadderStepsParams{Game: b.game, First: first, Below: below})
	if err != nil {
		return err
	}
	for _, row := range rows {
		if b.held[key{row.Pool, row.Entrant}], err = decode(row.Before); err != nil {
			return err
		}
	}
	return b.saveOver(ctx, maxHeld)
}

// saveOver writes out and forgets what is held, if that is more than limit.
func (b book) saveOver(ctx context.Context, limit int) error {
	if len(b.held) <= limit {
		return nil
	}
	rows := db.SaveStandingsParams{Game: b.game}
	for k, s := range b.held {
		rows.Pools, rows.Entrants, rows.Standings = append(rows.Pools, k.pool), append(rows.Entrants, k.entrant), append(rows.Standings, encode(s))
		for i, column := range [len(Systems)]*[]float64{&rows.WengLin, &rows.Trueskill, &rows.Elo} {
			shown := math.NaN()
			if s.Skills[i].Matches > 0 {
				shown = s.Shown(i)
			}
			*column = append(*column, shown)
		}
	}
	clear(b.held)
	return b.q.SaveStandings(ctx, rows)
}

// Moves is how far one match moved each shown rating, in the order of Systems. It is nil for one that did not rate it.
type Moves [len(Systems)]*float32

func moves(before, after Standing) (all Moves) {
	for i := range all {
		if after.Skills[i].Matches > before.Skills[i].Matches {
			all[i] = new(float32(after.Shown(i) - before.Shown(i)))
		}
	}
	return all
}

func encode[T Standing | Moves](value T) []byte {
	text, _ := json.Marshal(value) // they hold only finite numbers
	return text
}

func decode(text []byte) (s Standing, err error) {
	err = json.Unmarshal(text, &s)
	return s, err
}
