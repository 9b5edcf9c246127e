package hosted_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

func withMandate(mandate *pb.Mandate) *pb.Settings {
	return settings.Fill(pile, &pb.Settings{BotLevel: new("busy"), Mandate: mandate})
}

// state is what the pile game shows of itself in every event and observation.
type state struct {
	Tick   int64  `json:"tick"`
	Digest uint32 `json:"digest"`
}

func stateOf(t require.TestingT, text string) (s state) {
	require.NoError(t, json.Unmarshal([]byte(text), &s))
	return s
}

// looker is a link that asks for one observation, and closes once it has the frame.
type looker struct{ frame *pb.Frame }

func (l *looker) Deliver(from matches.Carrier, up *pb.MatchUplink) error {
	if len(up.GetFrames()) > 0 {
		l.frame = up.GetFrames()[0]
		from.Close()
	}
	from.Send(&pb.MatchDownlink{Epoch: 9, Commands: []*pb.Command{{N: 1, Kind: &pb.Command_Observe{Observe: &pb.Observe{Seat: west.Proto()}}}}})
	return nil
}

func (r *rig) rebuild(past hosted.Past) (*pb.Frame, error) {
	link := &looker{}
	err := hosted.Play(context.Background(), r.config(link, past))
	return link.frame, err
}

// move does one thing that an agent, an owner or time can do to a match.
func (r *rig) move(t *rapid.T) {
	switch rapid.IntRange(0, 5).Draw(t, "move") {
	case 0, 1:
		note, _ := json.Marshal(rapid.StringN(0, 20, -1).Draw(t, "note"))
		ack := r.act(0, fmt.Sprintf(`{"weight": %e, "n": %d.0, "note": %s, "kind": "add"}`,
			rapid.Float64Range(-1000, 1000).Draw(t, "weight"), rapid.IntRange(0, 999).Draw(t, "n"), note))
		require.Contains(t, []string{"", "game"}, ack.Code, "it must reach the game")
	case 2:
		r.observe()
		r.revise(func(o *matches.Occupant) { o.Name += "I" }) // which the game hears of, and the record does not
	case 3:
		r.revise(func(o *matches.Occupant) {
			o.Settings = withMandate(&pb.Mandate{
				WhenAbsent: rapid.SampledFrom([]string{"bot", "hold"}).Draw(t, "whenAbsent"),
				Directive:  rapid.SampledFrom([]string{``, `{"goal":3}`}).Draw(t, "directive"),
				Limits:     rapid.SampledFrom([]string{``, `{}`, `{"most":500}`}).Draw(t, "limits"),
			})
		})
	default:
		pass(rapid.SampledFrom([]time.Duration{2100 * time.Millisecond, 30 * time.Millisecond, 700 * time.Millisecond}).Draw(t, "time"))
	}
}

func TestARebuiltGameIsTheOneThatWasLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			clock := rapid.SampledFrom([]string{realtime, lockstep}).Draw(t, "clock")
			r := newRig(t, js(pileJS), clock, fmt.Sprintf(`{"turns":%t}`, rapid.Bool().Draw(t, "turns")), matches.Agent)
			r.match.Seed = rapid.Int64Range(0, 1<<53-1).Draw(t, "seed")
			var lost state
			for range rapid.IntRange(1, 3).Draw(t, "workers") {
				before := r.store.past()
				func() {
					r.hold()
					defer r.lose()
					pass(0)
					for range rapid.IntRange(0, 6).Draw(t, "moves") {
						r.move(t)
					}
				}()
				past := r.store.past()
				for i, f := range r.sent() {
					require.Equal(t, before.Seq+1+int64(i), f.GetSeq())
					if events := f.GetEvents(); len(events) > 0 && f.GetSeq() <= past.Seq {
						lost = stateOf(t, events[len(events)-1].GetData())
					}
				}
				if past.Seq == 0 {
					continue
				}
				frame, err := r.rebuild(past)
				require.NoError(t, err)
				require.Equal(t, lost, stateOf(t, frame.GetObservations()[0].GetData()))
				require.Equal(t, past.Seq+1, frame.GetSeq())
				require.Empty(t, frame.GetEvents())
				require.Empty(t, frame.GetEntries())
			}
		})
	})
}

func TestATurnOutlivesItsWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, altered(`const {step} = game; game.step = () => (log("stepped"), step())`), lockstep, `{"turns":true,"ticks":4}`, matches.Agent)
		r.hold()
		pass(time.Second)
		require.True(t, r.act(r.wait().Decision, `{"kind":"add","n":1}`).OK)
		turn := r.wait()
		pass(3 * time.Second)
		r.lose()

		r.hold()
		pass(time.Second)
		assert.NotContains(t, r.log.String(), "stepped", "a replay is not logged")
		assert.Equal(t, turn.Decision, r.wait().Decision)
		assert.True(t, r.act(turn.Decision, `{"kind":"add","n":2}`).OK)
		assert.Contains(t, r.finish().GetTeams()[0].GetReport(), `"pile":3,`)
	})
}

func TestAQuietMatchKeepsItsTicks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, js(pileJS), realtime, "", matches.None)
		r.store.roster.Seats[1].Settings.BotLevel = new("idle")
		r.hold()
		pass(11 * time.Second)
		r.lose()
		assert.GreaterOrEqual(t, r.store.past().Tick, int64(180), "at most a checkpoint's worth is lost")
	})
}

func TestARecordThatCannotBeReplayed(t *testing.T) {
	const seated = `[0,"west","lead","seat",{"controller":"bot","driver":"bot","botLevel":"idle","mandate":{"autonomy":"autonomous","directive":{"goal":0},"whenAbsent":"bot"}}]`
	r := newRig(t, js(pileJS), realtime, `{"ticks":5}`, matches.Bot)
	unread := errors.New("the database is away")
	for want, past := range map[string]hosted.Past{
		"ended sooner":  pastOf(1, 6, seated),
		"out of place":  pastOf(1, 3, `[4,"west","lead","intent",{},"bot"]`),
		"unknown kind":  pastOf(1, 3, `[0,"west","lead","weather",{}]`),
		"is too short":  pastOf(1, 3, `[0,"west"]`),
		"seat's change": pastOf(1, 3, `[0,"west","lead","seat",7]`),
		unread.Error():  {Seq: 1, Entries: func(yield func([]byte, error) bool) { yield(nil, unread) }},
	} {
		_, err := r.rebuild(past)
		require.ErrorContains(t, err, want)
		_, modules := errors.AsType[*policyrunner.Error](err)
		assert.Equal(t, want == "ended sooner", modules, "whose fault %q is", want)
	}

	frame, err := r.rebuild(pastOf(1, 5, seated))
	require.NoError(t, err)
	assert.Len(t, frame.GetOutcomes(), 2, "a match whose end was not stored must still end")
}
