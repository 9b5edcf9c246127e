package scrub_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/scrub"
	st "github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestMain(m *testing.M) { st.Main(m) }

// rig is a studio, and the service as one more api would have it.
type rig struct {
	*st.Studio
	t       *testing.T
	service *st.Service
	scrubs  *scrub.Service
}

func newRig(t *testing.T, s *st.Service) *rig {
	router := cluster.NewRouter(s.Store, s.Secret, s.Ephemeral.WakeHere, s.Log)
	r := &rig{t: t, service: s, Studio: s.Studio("acme"), scrubs: &scrub.Service{
		Lobby: &lobby.Service{Store: s.Store, Tenants: tenants.New(s.Store)}, Router: router, Ephemeral: s.Ephemeral, OfferFor: st.Patience,
	}}
	r.background(router.Run)
	st.Eventually(t, "the router reaches the worker", router.HasBatch)
	r.Promote(st.FullManifest())
	return r
}

func (r *rig) background(work func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { work(r.t.Context()) })
	r.t.Cleanup(running.Wait)
}

func (r *rig) open(match, perspective string) *scrub.Subject {
	r.t.Helper()
	sub, err := r.scrubs.Open(r.t.Context(), r.Tenant, r.Match(match).GetGame(), match, perspective)
	require.NoError(r.t, err)
	return sub
}

func (r *rig) window(match, perspective string, from, to int64) *scrub.Window {
	r.t.Helper()
	w, err := r.scrubs.Window(r.t.Context(), r.open(match, perspective), from, to)
	require.NoError(r.t, err)
	return w
}

// watcher has every sight of one perspective so far.
type watcher struct {
	t      *testing.T
	mu     sync.Mutex
	sights []scrub.Sight
}

func (r *rig) follow(match, perspective string) *watcher {
	w, sub := &watcher{t: r.t}, r.open(match, perspective)
	r.background(func(ctx context.Context) {
		err := r.scrubs.Follow(ctx, sub, func(sight scrub.Sight) error {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.sights = append(w.sights, sight)
			return nil
		})
		if err != nil && ctx.Err() == nil {
			r.t.Errorf("following %q: %v", perspective, err)
		}
	})
	return w
}

// next returns the first sight in a state, and forgets it and all before it.
func (w *watcher) next(state string) (sight scrub.Sight) {
	w.t.Helper()
	st.Eventually(w.t, "a sight that is "+state, func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		i := slices.IndexFunc(w.sights, func(s scrub.Sight) bool { return s.State == state })
		if i >= 0 {
			sight, w.sights = w.sights[i], w.sights[i+1:]
		}
		return i >= 0
	})
	return sight
}

const secret = "the-dealers-hole-card"

type viewed interface {
	game.Adapter
	game.Viewer
	game.Observer
	game.Digester
	game.Saver
	game.MatchDataProvider
}

// spied is Tally with a debug view, and counts what is asked of it.
type spied struct {
	viewed
	*calls
}

type calls struct{ debugViews, observations atomic.Int64 }

func (s spied) DebugView() any {
	s.debugViews.Add(1)
	return st.Args{"secret": secret, "all": s.ObserverView()}
}

func (s spied) Observe(seat game.Seat, since int64, detail []string) any {
	if seat == (game.Seat{Team: "red", Role: "lead"}) {
		s.observations.Add(1)
	}
	return s.viewed.Observe(seat, since, detail)
}

func (c *calls) definition() game.Definition {
	return game.Definition{Bot: st.FullDefinition.Bot, New: func(setup game.Setup) (game.Adapter, error) {
		made, err := st.FullDefinition.New(setup)
		return spied{made.(viewed), c}, err
	}}
}

func (r *rig) playSpied(req *pb.CreateMatchRequest) (id string, c *calls) {
	c, req.Game = &calls{}, st.GameID
	match, err := r.CreateMatch(r.t.Context(), req, c.definition())
	require.NoError(r.t, err)
	r.background(func(ctx context.Context) { _, _ = match.Run(ctx) })
	return match.ID(), c
}

// stored waits until the record reaches a tick.
func (r *rig) stored(match string, tick int64) {
	st.Eventually(r.t, "the tick is stored", func() bool { return r.open(match, "").Last >= tick })
}
