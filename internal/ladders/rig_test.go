package ladders_test

import (
	"log/slog"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/ladders/ladderstest"
	"github.com/seatline/seatline/internal/masterkey"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/storetest"
	"github.com/seatline/seatline/internal/tenants"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

const game = servicetest.GameID

var played = ladderstest.Played

// rig is one tenant's log of Tally, and one api's ladders.
type rig struct {
	*ladders.Service
	t      testing.TB
	tenant store.Tenant
	log    *matchlog.Service
}

func newRig(t testing.TB, st *store.Store) rig {
	r := rig{t: t, log: &matchlog.Service{Store: st, Tenants: tenants.New(st)}}
	r.tenant = storetest.Studio(t, st, store.NewID("s")[2:])
	_, err := r.log.Tenants.Register(t.Context(), r.tenant, []byte(servicetest.Manifest()))
	require.NoError(t, err)
	require.NoError(t, r.log.MasterKey.UnmarshalText([]byte(masterkey.Generate())))
	return r.anotherAPI()
}

func (r rig) anotherAPI() rig {
	r.Service = &ladders.Service{
		Store: r.log.Store, Tenants: r.log.Tenants, Life: r.t.Context(), Background: new(sync.WaitGroup), Log: slog.New(slog.DiscardHandler),
	}
	r.t.Cleanup(r.Background.Wait)
	return r
}

func (r rig) add(matches ...ladderstest.Match) rig {
	ladderstest.Append(r.t, r.log, r.tenant, game, matches...)
	return r
}

func (r rig) refresh() {
	progress, err := r.Refresh(r.t.Context(), r.tenant, game, 4*servicetest.Patience)
	require.NoError(r.t, err)
	require.False(r.t, progress.Behind())
}

// ladder reads all of one, a few rungs at a time.
func (r rig) ladder(pool, system string) (all []ladders.Rung) {
	r.refresh()
	l, err := ladders.Named(game, pool, system)
	require.NoError(r.t, err)
	for after := ""; ; after = all[len(all)-1].Cursor {
		rungs, err := r.Rungs(r.t.Context(), r.tenant, l, after, 3)
		require.NoError(r.t, err)
		if all = append(all, rungs...); len(rungs) < 3 {
			return all
		}
	}
}

// standing is an entrant's in its first pool.
func (r rig) standing(id string) ladders.Standing {
	r.refresh()
	career, err := r.Career(r.t.Context(), r.tenant, game, id)
	require.NoError(r.t, err)
	return career.Pools[0].Standing
}
