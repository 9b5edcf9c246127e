package matches_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
)

const (
	eastSeat = `"seat":{"team":"east","role":"lead"}`
	botInput = `{"input":{` + eastSeat + `,"intent":"{\"kind\":\"step\",\"n\":1}","source":"bot"}}`
)

// brokenUplinks each begin with something sound, which must not be taken either.
var brokenUplinks = map[string]string{
	"number frames from 1":        `{"frames":[{"entries":[` + botInput + `]}]}`,
	"tick -1 must be at least":    `{"frames":[{"seq":1,"tick":-1}]}`,
	"entries[1]: it needs":        `{"frames":[{"seq":1,"entries":[` + botInput + `,{}]}]}`,
	"entries[1]: tick 9":          `{"frames":[{"seq":1,"entries":[` + botInput + `,{"tick":9}]}]}`,
	`source "elf"`:                `{"frames":[{"seq":1,"entries":[` + botInput + `,{"input":{` + eastSeat + `,"source":"elf"}}]}]}`,
	`code "no"`:                   `{"frames":[{"seq":1,"entries":[` + botInput + `,{"input":{` + eastSeat + `,"source":"bot","code":"no"}}]}]}`,
	"mandate.directive":           `{"frames":[{"seq":1,"entries":[{"seat":{` + eastSeat + `,"controller":"bot","driver":"bot","settings":{"mandate":{"directive":"7"}}}}]}]}`,
	"observations[0]: the match":  `{"frames":[{"seq":1,"entries":[` + botInput + `],"observations":[{}]}]}`,
	`no seat with team "up"`:      `{"frames":[{"seq":1,"entries":[` + botInput + `],"events":[{"seat":{"team":"up"}}]}]}`,
	`outcome "won"`:               `{"frames":[{"seq":1,"entries":[` + botInput + `],"outcomes":[{"team":"west","outcome":"won"}]}]}`,
	"the last command of this":    `{"epoch":1,"n":999}`,
	"tick and oldest must be bel": `{"oldest":"9223372036854775807"}`,
}

func (r *rig) deliverJSON(text string) {
	up := &pb.MatchUplink{}
	require.NoError(r.t, protojson.Unmarshal([]byte(text), up))
	require.NoError(r.t, r.Deliver(r.game, up))
	synctest.Wait()
	r.game.read()
}

func TestBrokenFrameIsRefusedWhole(t *testing.T) {
	for cause, uplink := range brokenUplinks {
		t.Run(cause, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.begin()
				r.deliverJSON(uplink)
				require.Equal(t, "bad_frame", r.game.refusal.GetCode())
				require.Contains(t, r.game.refusal.GetMessage(), cause)
				require.Equal(t, []string{"ok"}, r.act("", step(2)))
				r.play(3 * time.Second)
				require.Len(t, r.store.record(), 1)
			})
		})
	}
}

func TestFramesInAnyOrderMakeOneRecord(t *testing.T) {
	for seed := range uint64(10) {
		bubble(t, func(r *rig) {
			r.begin()
			for n := range 100 {
				r.game.apply(&pb.Input{Seat: lead.Proto(), Intent: step(n), Source: "fallback"})
				r.game.uplink()
			}
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(300) {
				require.NoError(t, r.Deliver(r.game, &pb.MatchUplink{Frames: r.game.frames[i%100 : i%100+1]}))
				synctest.Wait()
			}
			time.Sleep(3 * time.Second)
			record := slices.DeleteFunc(r.store.record(), func(line string) bool { return strings.Contains(line, `"refused"`) })
			require.Len(t, record, 100)
			for n, line := range record {
				require.Contains(t, line, step(n))
			}
			require.False(t, r.store.saved().Incomplete)
		})
	}
}

func TestLostFramesMarkTheRecordIncomplete(t *testing.T) {
	for _, uplink := range []string{
		`{"oldest":5,"frames":[{"seq":5,"entries":[` + botInput + `]}]}`,
		`{"frames":[{"seq":1,"entries":[` + strings.Replace(botInput, ":1}", ":-1}", 1) + `,` + botInput + `]}]}`,
	} {
		bubble(t, func(r *rig) {
			r.begin()
			r.deliverJSON(uplink)
			time.Sleep(3 * time.Second)
			require.Equal(t, []string{`[0,"east","lead","intent",` + step(1) + `,"bot"]`}, r.store.record())
			require.True(t, r.store.saved().Incomplete)
		})
	}
}

func TestSeatChangeIsRecorded(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deliverJSON(`{"frames":[{"seq":1,"tick":4,"entries":[{"tick":3,"seat":{` + eastSeat + `,"controller":"agent","driver":"bot"}}]}]}`)
		time.Sleep(3 * time.Second)
		require.JSONEq(t, `[3,"east","lead","seat",{"controller":"agent","driver":"bot","botLevel":"easy",
			"mandate":{"autonomy":"autonomous","directive":{},"whenAbsent":"policy"}}]`, r.store.record()[0])
	})
}

func TestBacklogOfCommandsComesInSmallDownlinks(t *testing.T) {
	bubble(t, func(r *rig) {
		r.game.lockstep = true
		r.begin()
		for i := range 1000 {
			r.set(&pb.Settings{BotLevel: &duel.Opponents.Values[(i+1)%2]})
			_, err := r.Sync(r.t.Context(), r.caller().Revision)
			require.NoError(t, err)
		}
		reconnected := &game{}
		require.NoError(t, r.Deliver(reconnected, r.game.uplink()))
		synctest.Wait()
		next := r.game.n + 1
		for _, down := range reconnected.inbox {
			require.Less(t, len(protojson.MarshalOptions{EmitDefaultValues: true}.Format(down)), 64<<10)
			require.Equal(t, next, down.GetCommands()[0].GetN())
			next += int64(len(down.GetCommands()))
		}
		require.Equal(t, r.game.n+1001, next)
	})
}

// No uplink may panic the match, or keep it from being saved and ended.
func FuzzUplink(f *testing.F) {
	for _, text := range brokenUplinks {
		up := &pb.MatchUplink{}
		require.NoError(f, protojson.Unmarshal([]byte(text), up))
		data, _ := proto.Marshal(up)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		up := &pb.MatchUplink{}
		if proto.Unmarshal(data, up) != nil {
			return
		}
		bubble(t, func(r *rig) {
			r.begin()
			require.NoError(t, r.Deliver(r.game, up))
			disposition, err := r.Abort(r.t.Context(), struct{}{})
			require.NoError(t, err)
			require.Contains(t, []string{matches.Aborted, matches.Final}, disposition)
		})
	})
}

func TestADamagedCheckpointIsWithheldAndTheWorldGoesOn(t *testing.T) {
	bubble(t, func(r *rig) {
		r.configure = func(cfg *matches.Config) { cfg.Persistent = &pb.Persistence{CheckpointTicks: 10, Checkpoints: 2} }
		r.begin()
		r.game.frame().Checkpoint = &pb.Checkpoint{Data: []byte("world"), Sha256: fmt.Sprintf("%x", sha256.Sum256([]byte("worm")))}
		r.exchange()
		require.Equal(t, []string{"checkpoint", "damaged"}, []string{r.game.withheld[0].GetOutput(), r.game.withheld[0].GetSchemaCode()})
		require.Equal(t, []string{"ok"}, r.act("", step(1)))
	})
}
