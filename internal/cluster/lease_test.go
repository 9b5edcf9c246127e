package cluster_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// leaseSeconds is long, so that no heartbeat lapses while a test runs.
const leaseSeconds = 1000

// unheld is a match with no worker, whose lease the test claims itself.
type unheld struct {
	superuser
	store  *store.Store
	studio *servicetest.Studio
	match  string
}

func newUnheld(t *testing.T) unheld {
	t.Parallel()
	s := servicetest.New(t)
	s.API = s.AddAPI()
	studio := s.Studio("acme")
	return unheld{asSuperuser(t, s), s.Store, studio, studio.Create().GetId()}
}

// worker writes a heartbeat row: when it was last heard, and since when without a break, in seconds ago.
func (u unheld) worker(id string, heard, steady int) {
	u.exec(`DELETE FROM workers WHERE id = $1`, id)
	u.exec(`INSERT INTO workers VALUES ($1, '', true, true, 0, now() - $2 * interval '1 s', now() - $3 * interval '1 s')`, id, heard, steady)
}

// claim returns the new epoch, or 0 if it is refused.
func (u unheld) claim(tenant store.Tenant, worker string) int64 {
	epoch, err := u.store.For(tenant).ClaimLease(u.t.Context(), db.ClaimLeaseParams{Match: u.match, Worker: worker, Lease: leaseSeconds})
	assert.True(u.t, err == nil || store.IsNotFound(err), err)
	return epoch
}

func TestOnlyASteadyWorkerTakesAMatchAndOnlyFromALapsedOne(t *testing.T) {
	u := newUnheld(t)
	const long = 2 * leaseSeconds
	acme := u.studio.Tenant
	u.worker("a", 0, 0)
	u.worker("b", 0, long)
	assert.Zero(t, u.claim(store.Tenant{Studio: acme.Studio, Env: store.Live}, "a"), "another tenant")
	assert.EqualValues(t, 1, u.claim(acme, "a"), "a free lease")
	assert.EqualValues(t, 2, u.claim(acme, "a"), "its own, to load the match again")
	assert.Zero(t, u.claim(acme, "b"), "the holder is alive")

	u.worker("a", long, long)
	u.worker("b", long, long)
	assert.Zero(t, u.claim(acme, "b"), "it is not heard itself")
	resumed, err := u.store.Global().Heartbeat(t.Context(), db.HeartbeatParams{Worker: "b", Lease: leaseSeconds})
	require.NoError(t, err)
	assert.True(t, resumed)
	assert.Zero(t, u.claim(acme, "b"), "it has only just come back, as after an outage of the database")
	u.worker("b", 0, long)
	assert.EqualValues(t, 3, u.claim(acme, "b"))
}

func TestOfManyClaimsAtOnceExactlyOneWins(t *testing.T) {
	u := newUnheld(t)
	workers := []string{"a", "b", "c", "d", "e", "f"}
	for _, id := range workers {
		u.worker(id, 0, 2*leaseSeconds)
	}
	var epochs atomic.Int64
	var racing sync.WaitGroup
	for _, id := range workers {
		racing.Go(func() { epochs.Add(u.claim(u.studio.Tenant, id)) })
	}
	racing.Wait()
	assert.EqualValues(t, 1, epochs.Load())
}

func TestAStaleHoldersSaveChangesNothing(t *testing.T) {
	u := newUnheld(t)
	stale := lobby.Holding{Store: u.store, Tenant: u.studio.Tenant, Match: u.match, Epoch: u.claim(u.studio.Tenant, "gone")}
	u.worker("next", 0, 2*leaseSeconds)
	current := stale
	current.Epoch = u.claim(u.studio.Tenant, "next")
	require.Greater(t, current.Epoch, stale.Epoch)
	save := matches.Checkpoint{
		Snapshot: matches.Snapshot{Tick: 9, Started: true}, Entries: []byte("[9]\n"),
		End: &matches.Ending{Result: &pb.MatchResult{Disposition: matches.Aborted}},
	}

	_, err := stale.Save(t.Context(), save)
	require.ErrorIs(t, err, matches.ErrGone)
	assert.Equal(t, "waiting", u.studio.Match(u.match).GetState())
	assert.Empty(t, u.studio.Record(u.match))

	// The epoch alone made the difference.
	_, err = current.Save(t.Context(), save)
	require.NoError(t, err)
	assert.Equal(t, "ended", u.studio.Match(u.match).GetState())
	assert.Equal(t, []string{"[9]"}, u.studio.Record(u.match))
	assert.Zero(t, u.claim(u.studio.Tenant, "next"), "a match that has ended has no lease")
}
