package traces_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/traces"
)

func (r rig) total(span traces.Span) (sum matches.Counts) {
	steps, err := r.History(r.t.Context(), r.tenant, servicetest.GameID, span)
	require.NoError(r.t, err)
	for _, step := range steps {
		sum.Add(step.Counts)
	}
	return sum
}

func TestOnlyAMatchsNewestNotesStay(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	match, made := r.match(), int64(0)
	for range 9 {
		notes := make([]matches.Note, 777)
		for i := range notes {
			made++
			notes[i] = matches.Note{Place: matches.Place{Note: made}, Sort: matches.Sort{Code: "invalid"}, Text: "\x00"}
		}
		r.save(match, matches.Trace{Notes: notes})
	}
	kept := r.readAll(r.Reader(t.Context(), r.tenant, match, false), traces.Query{From: traces.Start, Limit: 2000})
	assert.InDelta(t, traces.KeptNotes+125, len(kept), 125)
	assert.Equal(t, [2]int64{traces.OldestNote(made), made}, [2]int64{kept[0].Note, kept[len(kept)-1].Note})
}

func TestNoSaveWaitsForAnothersCounts(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	first, second := r.match(), r.match()
	trace := matches.Trace{Game: servicetest.GameID, Counts: matches.Counts{Rejected: 1, Trips: 1, TripSum: 5, TripMax: 5}}
	r.save(first, trace)
	ctx, cancel := context.WithTimeout(t.Context(), servicetest.Patience)
	defer cancel()
	require.NoError(t, r.Store.Tx(ctx, r.tenant, func(q *db.Queries) error {
		require.NoError(t, traces.Save(ctx, q, first, trace))
		// The first transaction still holds its rows.
		return r.Store.Tx(ctx, r.tenant, func(q *db.Queries) error { return traces.Save(ctx, q, second, trace) })
	}))
	for _, span := range traces.Spans {
		assert.Equal(t, matches.Counts{Rejected: 3, Trips: 3, TripSum: 15, TripMax: 5}, r.total(span), span.Name)
	}
	trouble, err := r.Trouble(t.Context(), r.tenant, first)
	require.NoError(t, err)
	assert.EqualValues(t, 2, trouble.Rejected)
}

func TestOldCountsLeaveTheShortSpansAndThenTheDatabase(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	admin, err := pgx.Connect(t.Context(), r.url)
	require.NoError(t, err)
	defer admin.Close(t.Context())
	match, one := r.match(), matches.Trace{Counts: matches.Counts{Applied: 1}}
	ageAndSave := func(by string) (rows int) {
		_, err := admin.Exec(t.Context(), "UPDATE game_counts SET began = began - $1::text::interval", by)
		require.NoError(t, err)
		r.save(match, one)
		require.NoError(t, admin.QueryRow(t.Context(), "SELECT count(*) FROM game_counts").Scan(&rows))
		return rows
	}
	r.save(match, one)
	assert.Equal(t, 3, ageAndSave("2 days"), "the old minute is gone, and its hour stays")
	assert.Equal(t, [2]int64{1, 2}, [2]int64{r.total(traces.Spans[2]).Applied, r.total(traces.Spans[3]).Applied})
	assert.Equal(t, 2, ageAndSave("40 days"))
}
