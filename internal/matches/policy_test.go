package matches_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

// stepper counts its own calls, from the match data's base.
const stepper = `let n; function init(data) { n = data.base } function think() { return [{kind: "step", n: n++ % 1000}] }`

func TestProbeLeavesNoTrace(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		deployed := r.deploy(stepper)
		require.True(t, deployed.OK)
		require.Equal(t, 1, deployed.Probe.Intents)
		require.Empty(t, r.game.applied)
		r.play(2 * tickLength)
		require.Equal(t, []string{step(100), step(101)}, r.game.applied)
	})
}

func TestFailedDeployLeavesThePolicyPlaying(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(stepper)
		for code, script := range map[policyrunner.Code]string{
			policyrunner.Compile:       `function think( {`,
			policyrunner.MissingExport: `const x = 1`,
			policyrunner.Threw:         `function think(obs) { return obs.no.such }`,
			policyrunner.Timeout:       `function think() { for (;;) {} }`,
			policyrunner.BadOutput:     `function think() { return 7 }`,
		} {
			deployed := r.deploy(script)
			require.False(t, deployed.OK)
			require.Equal(t, code, deployed.Error.Code)
			r.play(tickLength)
		}
		require.Equal(t, []string{step(100), step(101), step(102), step(103), step(104)}, r.game.applied)
		require.Equal(t, 1, r.policy().Policy.Version)
	})
}

func TestStatusCountsWhatWentWrong(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(`function think({tick}) {
			log("at", tick)
			if (tick == 2) for (;;) {}
			if (tick == 3) throw new Error("boom")
			return tick == 1 ? [{kind: "step", n: 13}, {kind: "peek"}, {kind: "step", n: -1}, {kind: "step", n: 1}, {}] : []
		}`)
		r.play(4 * tickLength)
		status := r.policy().Policy
		require.Equal(t, []int64{4, 1, 1}, []int64{status.Calls, status.Timeouts, status.Errors})
		require.Equal(t, []int64{4, 3, 1}, []int64{status.IntentsEmitted, status.IntentsRejected, status.IntentsDropped})
		require.Equal(t, map[string]int64{"game:blocked": 1, "forbidden_role": 1, "invalid": 1}, status.Rejections)
		require.Equal(t, "n", status.LastInvalid.Path)
		require.Contains(t, status.LastError.Message, "boom")
		require.Equal(t, []string{"at 1", "at 2", "at 3", "at 4"}, status.Logs)
	})
}

func TestSeatFallsBackWhenItsPolicyKeepsDying(t *testing.T) {
	fallsBack(t, `function think({tick}) { for (const a = []; tick > 0;) a.push(new Uint8Array(1 << 20)); return [] }`)
	fallsBack(t, `function think({tick}) { while (tick > 0) {} return [] }`)
}

func fallsBack(t *testing.T, code string) {
	bubble(t, func(r *rig) {
		r.begin()
		require.True(t, r.deploy(code).OK)
		r.play(2 * time.Second)
		status := r.policy().Policy
		require.True(t, status.GaveUp)
		require.Equal(t, 3, status.Restarts)
		r.play(matches.PresenceWindow)
		require.Equal(t, matches.Bot, r.game.seat.GetDriver())

		r.deploy(stepper)
		r.play(tickLength)
		require.Len(t, r.game.applied, 1)
	})
}

func TestOnlyTheNewestObservationIsThoughtOn(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(`function think({tick}) { return [{kind: "step", n: tick}] }`)
		for range 5 {
			r.game.step()
			r.game.uplink()
		}
		r.exchange()
		require.Equal(t, []string{step(5)}, r.game.applied)
	})
}

func TestSavedPolicyIsProbedAtSeating(t *testing.T) {
	t.Run("and plays from the first tick", func(t *testing.T) {
		bubble(t, func(r *rig) {
			r.save(stepper, "hash", matches.Pending)
			r.begin()
			r.play(tickLength)
			require.Equal(t, []string{step(100)}, r.game.applied)
			require.Equal(t, matches.Passed, r.store.versions[0].Probe)
		})
	})
	for trouble, hash := range map[string]string{matches.PolicyFailed: "hash", matches.StalePolicy: "another"} {
		t.Run(trouble, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.save(stepper, "hash", matches.Passed)
				r.save(`function think() { throw 1 }`, hash, matches.Pending)
				r.revise(func(o *matches.Occupant) { o.Ready = true })
				r.hold()
				result := must(r, r.waiting(time.Minute))
				require.Equal(t, trouble, result.Readiness)
				r.play(time.Second)
				require.False(t, r.game.started)
				report := r.policy()
				require.Equal(t, []any{1, 2, trouble}, []any{report.Policy.Version, report.Refused.Version, report.Refused.Code})

				must(r, func() (matches.Standing, error) { return r.Ready(r.t.Context(), r.caller()) })
				r.play(tickLength)
				require.Equal(t, []string{step(100)}, r.game.applied, "the working version plays")
			})
		})
	}
}

func TestPolicyStartsAgainUnderANewHolder(t *testing.T) {
	bubble(t, func(r *rig) {
		r.begin()
		r.deploy(stepper)
		r.play(3 * time.Second)
		r.hold()
		r.exchange()
		require.Equal(t, "live", r.game.seat.GetDriver())
		r.play(tickLength)
		require.Equal(t, step(100), r.game.applied[30])
		require.Equal(t, 1, r.policy().Policy.Restarts)
	})
}

func TestLockstepPolicyIsReproducible(t *testing.T) {
	var runs [2][]string
	for i := range runs {
		bubble(t, func(r *rig) {
			r.game.lockstep = true
			r.begin()
			r.deploy(`function think() { return [1, 2].map(() => ({kind: "step", n: 20 + Math.random() * 900 | 0})) }`)
			for range 50 {
				time.Sleep(time.Duration(i) * time.Second)
				r.game.step()
				r.exchange()
			}
			runs[i] = r.game.applied
		})
	}
	require.Len(t, runs[0], 53, "the burst, then one a tick")
	require.Equal(t, runs[0], runs[1])
}
