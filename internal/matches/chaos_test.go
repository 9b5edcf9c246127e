package matches_test

import (
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/matches"
	sdk "github.com/seatline/seatline/sdk/go/game"
)

// policyStep is what the policy sends. Bots send 0, and each of the agents' intents has a number of its own.
const policyStep = 999

// sent is one intent of an agent.
type sent struct {
	tenure int32
	// code is its ack's, or "" if the call failed. Planned means that it was a step of a sequence.
	code    string
	planned bool
}

// storm plays one match on the real SDK while everything that can change does.
type storm struct {
	*rig
	random *rand.Rand
	wire   *wire
	tenure int32
	calls  sync.WaitGroup

	mu   sync.Mutex
	sent []sent // by number
}

// follow is what an api does: it repeats a call until the match's holder answers.
func follow[T any](s *storm, call func(*matches.Match) (T, error)) (value T, err error) {
	for range 50 {
		if value, err = call(s.wire.current()); !errors.Is(err, matches.ErrGone) {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return value, err
}

func (s *storm) number(planned bool) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent = append(s.sent, sent{tenure: s.tenure, planned: planned})
	return len(s.sent) - 1
}

func (s *storm) note(n int, ack matches.Ack) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent[n].code = codes([]matches.Ack{ack})[0]
}

func (s *storm) act() {
	n, repeats := s.number(false), 1+s.random.IntN(2)
	req := matches.ActRequest{Caller: s.caller(), Key: fmt.Sprint(n), Intents: [][]byte{[]byte(step(n))}}
	for range repeats {
		s.calls.Go(func() {
			if acks, err := follow(s, func(m *matches.Match) ([]matches.Ack, error) { return m.Act(s.t.Context(), req) }); err == nil && acks[0].Code != matches.Unconfirmed {
				s.note(n, acks[0])
			}
		})
	}
}

func (s *storm) plan() {
	first, second := s.number(true), s.number(true)
	req := matches.SequenceRequest{Caller: s.caller(), Key: fmt.Sprint(first), Steps: []matches.Step{
		{In: s.random.Int64N(3), Intents: [][]byte{[]byte(step(first))}}, {In: 3 + s.random.Int64N(60), Intents: [][]byte{[]byte(step(second))}},
	}}
	s.calls.Go(func() {
		if scheduled, err := follow(s, func(m *matches.Match) (matches.Scheduled, error) { return m.Sequence(s.t.Context(), req) }); err == nil && scheduled.Code != matches.Unconfirmed {
			s.note(first, scheduled.Acks[0])
			s.note(second, scheduled.Acks[1])
		}
	})
}

func pick[T any](s *storm, from ...T) T { return from[s.random.IntN(len(from))] }

func (s *storm) change(edit func(*matches.Occupant)) {
	s.revise(edit)
	revision := s.caller().Revision
	s.calls.Go(func() {
		_, _ = follow(s, func(m *matches.Match) (int64, error) { return m.Sync(s.t.Context(), revision) })
	})
}

func (s *storm) strike() {
	switch s.random.IntN(14) {
	case 0:
		s.tenure++
		s.commander = fmt.Sprint("c_", s.tenure+1)
		controller := pick(s, matches.Agent, matches.Agent, matches.Agent, matches.Bot)
		s.change(func(o *matches.Occupant) { o.Tenure, o.Commander, o.Controller = s.tenure, s.commander, controller })
	case 1, 2:
		patch := mandate("", pick(s, "policy", "bot", "hold", "pause"))
		patch.Scopes = &pb.Scopes{Granted: pick(s, []string{"act", "policy"}, []string{"act", "policy"}, []string{"act"}, []string{"policy"}, nil)}
		s.change(func(o *matches.Occupant) { o.Settings = settings.Fill(rich, patch) })
	case 3, 4:
		s.wire.setCut(s.random.IntN(3) == 0)
	case 5:
		if s.random.IntN(2) == 0 {
			s.release() // a drain, and otherwise a death
			synctest.Wait()
		}
		s.hold()
		s.wire.moveTo(s.Match)
	case 6:
		time.Sleep(pick(s, 4*time.Second, 35*time.Second))
	case 7, 8:
		s.plan()
	default:
		s.act()
	}
	time.Sleep(pick(s, 0, 0, 30*time.Millisecond, time.Second))
}

func TestNoIntentIsAppliedTwiceOrWithoutAuthorityAndEveryRecordReplays(t *testing.T) {
	var applied, refused atomic.Int64
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			richly(t, func(r *rig) {
				s := &storm{rig: r, random: rand.New(rand.NewPCG(seed, 5)), wire: &wire{}, sent: make([]sent, 1)}
				played := s.play(seed%3 == 0)
				seen := map[int]bool{}
				for _, w := range played.witnessed {
					if w.source == sdk.SourcePolicy {
						require.True(r.t, w.seat.Controller == matches.Agent && slices.Contains(w.seat.Scopes, "policy"), "a policy acted in %+v", w.seat)
					}
					if w.source != sdk.SourceAgent {
						continue
					}
					require.False(r.t, seen[w.n], "intent %d was applied twice", w.n)
					seen[w.n] = true
					require.Equal(r.t, int(s.sent[w.n].tenure), w.seat.Tenure, "intent %d was applied for another occupant", w.n)
					require.Contains(r.t, w.seat.Scopes, "act", "intent %d", w.n)
					require.Contains(r.t, []string{"ok", "game", ""}, s.sent[w.n].code, "intent %d was applied, and its agent told otherwise", w.n)
				}
				for n, intent := range s.sent {
					require.True(r.t, seen[n] || intent.code != "ok" || intent.planned, "intent %d was acknowledged and never applied", n)
				}
				applied.Add(int64(len(seen)))
				refused.Add(int64(len(s.sent) - len(seen)))
				s.replay(played)
			})
		})
	}
	assert.Greater(t, applied.Load(), int64(200))
	assert.Greater(t, refused.Load(), int64(200))
}

func (s *storm) play(lockstep bool) *mixer {
	s.game.lockstep = lockstep
	s.configure = func(cfg *matches.Config) { cfg.Manifest, cfg.AbandonAfter, cfg.SleepAfter = rich, time.Hour, time.Hour }
	s.save(fmt.Sprintf(`function think(obs) { return obs.tick %% 5 ? [] : [{kind: "step", n: %d}] }`, policyStep), "hash", matches.Passed)
	s.revise(func(o *matches.Occupant) { o.Ready = true })
	match := &pb.Match{Clock: "realtime", Seed: 7, TickRate: 10, Teams: rich.Teams.Values, DigestTicks: 10, Signals: true}
	if lockstep {
		match.Clock = "lockstep"
	}
	for _, o := range s.store.roster.Seats {
		match.Seats = append(match.Seats, o.Unheld())
	}
	played := &mixer{state: 7}
	s.wire.game = sdk.NewLocal(sdk.LocalConfig{Match: match, Send: s.wire.up, Log: slog.New(slog.DiscardHandler)}, sdk.Definition{
		New: func(sdk.Setup) (sdk.Adapter, error) { return paced{played, lockstep}, nil }, Bot: mixing.Bot,
	})
	s.hold()
	s.wire.moveTo(s.Match)
	ended := begin(func() (*pb.MatchResult, error) { return s.wire.game.Run(s.t.Context()) })
	for i := 0; i < 150 && s.store.ended() == nil; i++ {
		s.strike()
	}
	s.wire.setCut(false)
	s.change(func(o *matches.Occupant) { o.Tenure, o.Controller = s.tenure+1, matches.Bot })
	s.calls.Wait()
	for deadline := time.Now().Add(20 * time.Minute); s.store.ended() == nil; time.Sleep(10 * time.Second) {
		require.True(s.t, time.Now().Before(deadline), "the match is stuck")
	}
	s.wire.game.Close()
	<-ended.done
	return played
}

// paced gives a lockstep game's steps a length, so that things can happen to it before it is over.
type paced struct {
	*mixer
	lockstep bool
}

func (g paced) Step() {
	if g.mixer.Step(); g.lockstep {
		time.Sleep(tickLength)
	}
}

func (s *storm) replay(played *mixer) {
	result := s.store.ended().Result
	require.Equal(s.t, matches.Final, result.GetDisposition())
	entries := func(yield func([]byte, error) bool) {
		for _, line := range s.store.record() {
			if !yield([]byte(line), nil) {
				return
			}
		}
	}
	rebuilt, err := sdk.Rebuild(s.t.Context(), mixing, sdk.Setup{Seed: 7, Teams: rich.Teams.Values}, nil, entries, result.GetTicks())
	require.NoError(s.t, err)
	require.Equal(s.t, lastTick/10, rebuilt.Digests)
	require.Equal(s.t, played.state, rebuilt.Adapter.(*mixer).state)
	for _, team := range result.GetTeams() {
		require.Equal(s.t, []any{team.GetOutcome(), int(team.GetRank())}, []any{string(rebuilt.Outcomes[team.GetTeam()]), rebuilt.Ranks[team.GetTeam()]})
	}
}
