package hosted_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
)

func TestAnAgentPlaysARealtimeMatchAtItsTickRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, js(pileJS), realtime, `{"ticks":200}`, matches.Agent)
		r.hold()
		pass(5 * time.Second)
		assert.InDelta(t, 100, r.tick(), 1)

		assert.Equal(t, matches.Ack{OK: true}, r.act(0, `{"kind":"add","n":5}`))
		r.revise(func(o *matches.Occupant) { o.Settings = withMandate(&pb.Mandate{Limits: `{"most":4}`}) })
		assert.Equal(t, matches.Ack{Code: "game", GameCode: "too_much"}, r.act(0, `{"kind":"add","n":5}`))
		assert.Contains(t, r.observe(), `"pile":5,`)
		assert.NotEmpty(t, r.wait().Events.Events)

		result := r.finish()
		assert.Equal(t, matches.Final, result.GetDisposition())
		assert.EqualValues(t, 200, result.GetTicks())
		assert.Equal(t, matches.Loss, result.GetTeams()[0].GetOutcome())
		assert.Contains(t, result.GetTeams()[0].GetReport(), `"pile":5,`)
		assert.Empty(t, r.store.snapshot.Withheld)
	})
}

func TestAMatchThatWaitsDoesNotWakeItsModule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, altered(`for (const [name, f] of Object.entries(game)) game[name] = (...args) => (log(name), f(...args))`),
			lockstep, `{"turns":true}`, matches.Agent)
		r.store.roster.Seats[0].Ready = false
		r.hold()
		defer r.lose()
		staysAsleep := func() {
			pass(time.Second)
			calls := r.log.String()
			require.Contains(t, calls, "line=setSeatInfo")
			pass(20 * time.Second)
			assert.Equal(t, calls, r.log.String())
		}
		staysAsleep()

		r.revise(func(o *matches.Occupant) { o.Ready = true })
		r.observe()
		staysAsleep()
		assert.True(t, r.act(r.wait().Decision, `{"kind":"add","n":1}`).OK)
		assert.EqualValues(t, 2, r.wait().Tick, "the bot has had its turn")
	})
}

func TestASeedGivesOneGameHoweverOftenItIsObserved(t *testing.T) {
	report := func(seed int64, module string) string {
		r := newRig(t, altered(module), lockstep, `{"ticks":300}`, matches.Bot)
		r.match.Seed = seed
		r.hold()
		return r.finish().GetTeams()[0].GetReport()
	}
	first := report(1, ``)
	assert.Equal(t, first, report(1, ``))
	assert.Equal(t, first, report(1, `const {outcome} = game; game.outcome = (team) => (Math.random(), outcome(team))`))
	assert.NotEqual(t, first, report(1, `const {step} = game; game.step = () => (Math.random(), step())`))
	assert.NotEqual(t, first, report(2, ``))
}

func TestAReadDrawsNumbersOfItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, altered(`game.observe = () => ({tick: 0, pile: 0, noise: Math.random()})`), lockstep, "", matches.Agent)
		r.hold()
		defer r.lose()
		pass(time.Second)
		first := r.observe()
		pass(time.Second)
		again, err := r.Observe(t.Context(), matches.ObserveRequest{Caller: r.caller(), Since: new(int64(0))})
		require.NoError(t, err)
		assert.Equal(t, first, string(again.Observation), "asking twice must not average the noise away")
		require.True(t, r.act(0, `{"kind":"add","n":1}`).OK)
		pass(time.Second)
		assert.NotEqual(t, first, r.observe())
	})
}

func TestPlayReturnsNilWhenTheMatchIsTakenFromIt(t *testing.T) {
	for name, end := range map[string]func(*rig){
		"aborted":  func(r *rig) { _, _ = r.Abort(context.Background(), struct{}{}) },
		"fenced":   func(r *rig) { r.store.with(func() { r.store.epoch++ }) },
		"released": func(r *rig) { r.stop() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, js(pileJS), realtime, "", matches.Bot)
				r.hold()
				defer r.lose()
				pass(time.Second)
				require.Empty(t, r.played)
				end(r)
				assert.NoError(t, <-r.played)
			})
		})
	}
}

func TestAModulesLogIsBounded(t *testing.T) {
	r := newRig(t, altered(`const {step} = game; game.step = () => { for (let i = 0; i < 50; i++) log("x".repeat(900)); step() }`),
		lockstep, `{"ticks":60}`, matches.Bot)
	r.hold()
	r.finish()
	assert.Equal(t, 20, strings.Count(r.log.String(), "tick=3 "))
	assert.Equal(t, 1000, strings.Count(r.log.String(), "line="+strings.Repeat("x", 500)+"\n"))
	assert.Equal(t, 1, strings.Count(r.log.String(), "further lines are dropped"))
}
