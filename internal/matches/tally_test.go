package matches_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
)

// stintKeeper keeps the first seat's finished stints, as the rows of its tenures do.
type stintKeeper struct {
	matches.Store
	kept *sync.Map
}

func (k stintKeeper) Save(ctx context.Context, c matches.Checkpoint) (int64, error) {
	revision, err := k.Store.Save(ctx, c)
	for _, n := range c.Snapshot.TallyNotes {
		if err == nil && n.Stint != nil && n.Seat == lead {
			k.kept.Store(n.Tenure, *n.Stint)
		}
	}
	return revision, err
}

func (r *rig) echo(tenure int32, driver string) {
	state := &pb.SeatState{Seat: lead.Proto(), Controller: matches.Agent, Driver: driver, Tenure: tenure}
	r.game.frame().Entries = append(r.game.frame().Entries, &pb.Entry{Tick: r.game.tick, Kind: &pb.Entry_Seat{Seat: state}})
}

func TestEachTickIsTalliedOnceWhateverFails(t *testing.T) {
	for seed := range uint64(20) {
		bubble(t, func(r *rig) {
			random, kept := rand.New(rand.NewPCG(seed, 0)), new(sync.Map)
			r.configure = func(cfg *matches.Config) { cfg.Store = stintKeeper{cfg.Store, kept} }
			r.begin()
			want, tenure, driver := map[int32]map[string]int64{}, int32(0), "live"
			for range 40 {
				var outage error
				switch random.IntN(6) {
				case 0:
					tenure++
					r.revise(func(o *matches.Occupant) { o.Tenure = tenure })
					r.sync()
				case 1:
					r.hold() // as after a crash: what was not saved is read again
					r.exchange()
				case 2:
					outage = errors.New("away")
				default:
					driver = []string{"live", "policy", "bot", "held"}[random.IntN(4)]
				}
				r.store.with(func() { r.store.down = outage })
				r.echo(tenure, driver)
				from := r.game.tick
				r.play(time.Duration(1+random.IntN(30)) * tickLength)
				r.store.with(func() { r.store.down = nil })
				if want[tenure] == nil {
					want[tenure] = map[string]int64{}
				}
				want[tenure][driver] += r.game.tick - from
			}
			must(r, func() (string, error) { return r.Abort(r.t.Context(), struct{}{}) })
			synctest.Wait()

			last := r.store.saved().Tallies[0].Stint
			got := map[int32]map[string]int64{last.Tenure: last.Drove}
			for tenure, stint := range kept.Range {
				if drove := stint.(matches.Stint).Drove; drove != nil {
					got[tenure.(int32)] = drove
				}
			}
			require.Equal(t, want, got, "seed %d", seed)
		})
	}
}

func TestATallyStopsWhenItsTeamIsOutAndTakesNoTenureThatTheServiceNeverGave(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.echo(0, "live")
		r.play(time.Second)
		r.echo(7, "bot")
		r.play(2 * time.Second)
		r.outcome(lead.Team, matches.Loss)
		r.exchange()
		r.echo(0, "policy")
		r.play(5 * time.Second)

		got := r.store.saved().Tallies[0]
		require.True(t, got.Closed)
		require.Zero(t, got.Stint.Tenure)
		require.Equal(t, map[string]int64{"live": 10, "bot": 20}, got.Stint.Drove)
	})
}
