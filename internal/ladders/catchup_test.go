package ladders_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/ladders/ladderstest"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/ratings"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/storetest"
)

var pools = []string{entry.DefaultPool, "cup"}

func anyVerdict(random *rand.Rand) entry.Verdict {
	return entry.Verdict{Rated: random.IntN(4) > 0, Pool: pools[random.IntN(2)], Weight: float64(1+random.IntN(4)) / 2}
}

func anyMatch(random *rand.Rand) ladderstest.Match {
	shapes := []string{"%v > %v", "%v = %v", "%v > bot", "%v+%v > %v", "%v > %v&%v", "%v > %v = %v > %v"}
	shape, ids := shapes[random.IntN(len(shapes))], []any{}
	for _, n := range random.Perm(12)[:strings.Count(shape, "%v")] {
		ids = append(ids, fmt.Sprint("c", n))
	}
	verdict := anyVerdict(random)
	return played(fmt.Sprintf(shape, ids...)).Drove(0, entry.Ticks{Live: 50, Bot: random.Int64N(50)}).With(func(row *entry.Row) { row.Verdict = verdict })
}

func (r rig) everyLadder() (all [][]ladders.Rung) {
	for _, pool := range pools {
		for _, system := range ladders.Systems {
			all = append(all, r.ladder(pool, system))
		}
	}
	return all
}

// The log is longer than a catch-up's page, so matches and undoing cross pages' ends.
func TestCatchingUpOnSeveralAPIsEqualsALogThatWasNeverAmended(t *testing.T) {
	url, random := storetest.URL(t), rand.New(rand.NewPCG(11, 6))
	st := storetest.Open(t, url)
	r := newRig(t, st)
	apis := []rig{r, r.anotherAPI(), r.anotherAPI()}

	var all []ladderstest.Match
	var firsts []int64
	var size int64
	var readers sync.WaitGroup
	for round := range 16 {
		logged := len(all)
		for range 1 + random.IntN(60) {
			m := anyMatch(random)
			all, firsts, size = append(all, m), append(firsts, size), size+int64(len(m))
		}
		r.add(all[logged:]...)
		for range random.IntN(4) {
			// The last few and the first few, so that some are amended again and again.
			i := []int{random.IntN(len(all)), max(0, len(all)-1-random.IntN(3)), min(len(all)-1, random.IntN(3))}[random.IntN(3)]
			verdict := anyVerdict(random)
			r.add(all[i].Amended(firsts[i], verdict))
			all[i].With(func(row *entry.Row) { row.Verdict = verdict })
			size++
		}
		for _, api := range apis {
			readers.Go(func() {
				_, err := api.Refresh(t.Context(), r.tenant, game, servicetest.Patience)
				assert.NoError(t, err)
			})
		}
		if round%2 == 0 {
			readers.Wait()
		}
	}
	readers.Wait()
	require.Greater(t, size, int64(1000))
	r.refresh()
	last := anyVerdict(random)
	r.add(all[4].Amended(firsts[4], last))
	all[4].With(func(row *entry.Row) { row.Verdict = last })

	want := newRig(t, st).add(all...).everyLadder()
	require.Len(t, want[0], 12)
	assert.Equal(t, want, r.everyLadder())

	admin, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer admin.Close(t.Context())
	_, err = admin.Exec(t.Context(), "UPDATE ladder_standings SET standing = 'spoiled'; DELETE FROM ladder_progress")
	require.NoError(t, err)
	assert.Equal(t, want, r.everyLadder(), "a cache that is dropped is built again")
}

func TestALadderOfDuelsIsTheirRatingsInLogOrder(t *testing.T) {
	r, random := newRig(t, storetest.New(t)), rand.New(rand.NewPCG(3, 8))
	system, _ := ratings.Named(ratings.WengLin)
	want := map[string]ratings.Rating{"0": system.Initial(), "1": system.Initial(), "2": system.Initial(), "3": system.Initial()}
	for range 30 {
		pair := random.Perm(len(want))
		a, b := fmt.Sprint(pair[0]), fmt.Sprint(pair[1])
		r.add(played(a + " > " + b)).refresh()
		after := system.Rate([]ratings.Team{{Members: []ratings.Rating{want[a]}, Rank: 1}, {Members: []ratings.Rating{want[b]}, Rank: 2}}, 1)
		want[a], want[b] = after[0][0], after[1][0]
	}
	rungs := r.ladder("", "")
	require.Len(t, rungs, len(want))
	for i, rung := range rungs {
		assert.InDelta(t, system.Shown(want[rung.Entrant.ID]), rung.Shown(wengLin), 1e-9)
		assert.LessOrEqual(t, rung.Shown(wengLin), rungs[max(0, i-1)].Shown(wengLin))
	}
}

func TestAReaderIsToldWhileAnotherAPICounts(t *testing.T) {
	r := newRig(t, storetest.New(t))
	first := played("a > b")
	r.add(first).refresh()
	r.add(first.Amended(0, entry.Verdict{Weight: 1}))

	require.NoError(t, r.Store.Tx(t.Context(), r.tenant, func(q *db.Queries) error {
		mine, err := q.TryLockLadders(t.Context(), game)
		require.True(t, mine, err)
		progress, err := r.Refresh(t.Context(), r.tenant, game, ladders.Briefly)
		assert.Equal(t, ladders.Progress{Counted: 2, LogSize: 3}, progress)
		return err
	}))
	assert.Empty(t, r.ladder("", ""), "its only match is no longer rated")
}
