package game_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// second is another process of the same game.
func (r *rig) second(tune ...func(*game.Config)) *game.Client {
	cfg := r.config
	for _, f := range tune {
		f(&cfg)
	}
	client, err := game.Dial(cfg)
	require.NoError(r.t, err)
	return client
}

// played is a match with ten ticks behind it, a refusal at tick 9 among them.
func (r *rig) played(req *pb.CreateMatchRequest) (*table, *world) {
	tb, w := r.seatWorld(req)
	w.chatty = true
	tb.do(start())
	tb.ticks(9)
	tb.do(apply("red", "cheat"), apply("red", "move"))
	tb.ticks(1)
	return tb, w
}

func TestAttachRebuildsTheGameAndFencesTheLastProcess(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, was := r.played(request("realtime", "agent", "bot", "bot"))
		tb.do(forfeit("green"))
		_, err := r.client.Attach(t.Context(), tb.ID(), was.definition())
		require.ErrorContains(t, err, "plays it already")

		client, w := r.second(), newWorld()
		defer client.Close()
		m, err := client.Attach(t.Context(), tb.ID(), w.definition())
		require.NoError(t, err)
		assert.EqualValues(t, 10, m.Ticks())
		assert.Equal(t, was.applied, w.applied)
		assert.Equal(t, []string{"forfeit green"}, w.told)

		pass(2 * time.Second)
		assert.ErrorIs(t, tb.Tick(), game.ErrReplaced)
		next := &table{Match: m, remote: tb.remote, t: t}
		next.do(apply("red", "again"))
		next.ticks(2)
		assert.EqualValues(t, 12, m.Ticks())
		assert.Len(t, only(tb.record(), `10 red agent "again"`), 1)
	})
}

func TestAttachFallsBackPastDamagedCheckpoints(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, was := r.played(persistent("agent", "bot"))
		tb.Close()
		attach := func() (loaded int, err error) {
			w := newWorld()
			m, err := r.client.Attach(t.Context(), tb.ID(), w.definition())
			if err == nil {
				m.Close()
				assert.Equal(t, was.applied, w.applied)
			}
			return len(w.applied) - len(w.contexts), err
		}
		kept := tb.now().checkpoints()
		for i, damage := range []func(){
			func() {},
			func() { kept[0].Checkpoint.Data[0]++ },
			func() {
				kept[1].Checkpoint.Data, kept[1].Checkpoint.Sha256 = nil, fmt.Sprintf("%x", sha256.Sum256(nil))
			},
		} {
			tb.with(func(*remote) { damage() })
			loaded, err := attach()
			require.NoError(t, err)
			assert.Equal(t, 8-4*i, loaded)
		}
		assert.Len(t, r.log.lines("tick 8 is damaged: it fails its SHA-256"), 2)

		tb.with(func(r *remote) { r.keptFrom = 4 })
		_, err := attach()
		require.ErrorIs(t, err, game.ErrDamaged)
		assert.ErrorContains(t, err, "tick 4 is damaged: it does not load")
		assert.ErrorContains(t, err, "does not reach back to the seed")
	})
}

func TestAttachRefusesARecordWithAGap(t *testing.T) {
	contract(t, func(t *testing.T, r *rig) {
		tb, _ := r.played(request("realtime", "agent", "bot"))
		tb.Close()
		tb.with(func(r *remote) { r.skipped = true })
		_, err := r.client.Attach(t.Context(), tb.ID(), newWorld().definition())
		assert.ErrorContains(t, err, "frames were lost")
	})
}

func TestRebuildSeeksAndNamesTheFirstDifference(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, game.WebSocket)
		defer r.stop()
		tb, was := r.played(persistent("agent", "bot"))
		setup, record := game.SetupOf(tb.Created().GetMatch()), tb.now().stored()
		rebuild := func(w *world, from *game.Checkpoint, to int64, lines ...string) (*game.Rebuilt, error) {
			return game.Rebuild(t.Context(), w.definition(), setup, from, entries(lines...), to)
		}

		w, saved := newWorld(), tb.now().checkpoints()[1].GetCheckpoint()
		rebuilt, err := rebuild(w, &game.Checkpoint{Tick: 4, Data: saved.GetData(), SHA256: saved.GetSha256()}, 7, record...)
		require.NoError(t, err)
		assert.Equal(t, was.applied[:8], w.applied)
		assert.EqualValues(t, 7, w.tick)
		assert.Equal(t, 2, rebuilt.Digests)

		for want, differ := range map[string]func(*world) []string{
			"tick 6: its digest":                func(w *world) []string { w.drift = 5; return record },
			"tick 9: it applied":                func(w *world) []string { w.lenient = true; return record },
			"tick 9: it refused an intent that": func(*world) []string { return without(slices.Clone(record), "refused") },
			`tick 9: it refused an intent with "not_allowed"`: func(*world) []string {
				return strings.Split(strings.ReplaceAll(strings.Join(record, "\n"), "not_allowed", "other"), "\n")
			},
		} {
			w := newWorld()
			_, err := rebuild(w, nil, 10, differ(w)...)
			assert.ErrorIs(t, err, game.ErrDiverged)
			assert.ErrorContains(t, err, want)
		}
	})
}

func TestALocalMatchStartsFromACheckpoint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		data, w := []byte(`{"Tick":4,"Applied":["saved"]}`), newWorld()
		var last atomic.Pointer[pb.MatchUplink]
		local := game.NewLocal(game.LocalConfig{
			Match: &pb.Match{Persistent: &pb.Persistence{}, Seats: []*pb.SeatState{seatState("red", "bot", "bot")}},
			Send:  func(_ context.Context, up *pb.MatchUplink) { last.Store(up) },
			Past: game.Past{
				Seq: 30, Tick: 6, Entries: entries(`[3,"red","lead","intent","old","bot"]`, `[5,"red","lead","intent","new","owner",["lead"]]`),
				Checkpoints: func(yield func(game.Checkpoint, error) bool) {
					yield(game.Checkpoint{Tick: 4, Data: data, SHA256: fmt.Sprintf("%x", sha256.Sum256(data))}, nil)
				},
			},
		}, w.definition())
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := local.Run(ctx)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, []string{"saved", "new"}, w.applied)
		assert.Equal(t, []string{"lead"}, w.contexts[0].OwnerRoles)
		assert.EqualValues(t, 6, w.tick)
		assert.EqualValues(t, 30, last.Load().GetNewest())
	})
}

// FuzzRebuild holds that no record can make the SDK itself panic.
func FuzzRebuild(f *testing.F) {
	f.Add(`[0,"red","lead","seat",{"controller":"bot"}]` + "\n" + `[1,"red","lead","intent","cheat","bot"]` + "\n" + `[1,"red","lead","refused","not_allowed"]`)
	f.Add(`[2,"","","digest","0000000000000200"]` + "\n" + `[3,"red","","forfeit",{"red":{"outcome":"loss"},"gold":{}}]`)
	f.Add(`[-1,"gold","lead","refused",7]`)
	f.Fuzz(func(t *testing.T, record string) {
		w := newWorld()
		_, err := game.Rebuild(t.Context(), w.definition(), game.Setup{Teams: teams[:2]}, nil, entries(strings.Split(record, "\n")...), 5)
		if err == nil {
			assert.EqualValues(t, 5, w.tick)
		} else if errors.Is(err, game.ErrAdapter) {
			assert.Regexp(t, "the board fell over|it must be game.Running", err.Error())
		}
	})
}
