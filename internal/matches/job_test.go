package matches_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
)

func (r *rig) simulate(code string, job matches.Job) {
	job.Subject = lead
	r.job, r.game.lockstep = &job, true
	r.withNoAgent()
	r.store.roster.StartBy = time.Now()
	r.save(code, "hash", matches.Passed)
	r.hold()
	r.exchange()
}

func TestJobIsTruncatedWithItsReport(t *testing.T) {
	bubble(t, func(r *rig) {
		r.simulate(`function think({tick}) { return [{kind: "step", n: tick}] }`, matches.Job{MaxTicks: 5, DelayTicks: 2})
		r.play(5 * tickLength)
		require.Equal(t, []string{step(1), step(2), step(3)}, r.game.applied, "each comes two ticks late")
		r.outcome("west", matches.Running).Report = `{"score":3}`
		r.game.frame().Truncated = true
		r.exchange()
		require.Equal(t, matches.Truncated, r.game.result.GetDisposition())
		west := r.game.result.GetTeams()[0]
		require.Equal(t, []any{matches.Running, `{"score":3}`, int32(0)}, []any{west.GetOutcome(), west.GetReport(), west.GetRank()})
	})
}

func TestJobEndsAtOnceWhenItsResultCouldMeanNothing(t *testing.T) {
	for name, c := range map[string]struct {
		code, observation, fault string
		maxTicks                 int64
	}{
		"a failed probe":       {code: `function think() { throw 1 }`, fault: matches.PolicyFault, maxTicks: 100},
		"a policy that dies":   {code: `function think({tick}) { for (const a = []; tick;) a.push(new Uint8Array(1 << 20)); return [] }`, fault: matches.PolicyFault, maxTicks: 100},
		"a broken observation": {code: stepper, observation: `{}`, fault: matches.GuardFault, maxTicks: 100},
		"a game that runs on":  {code: stepper, fault: matches.GuardFault, maxTicks: 3},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.game.observation = c.observation
				r.simulate(c.code, matches.Job{MaxTicks: c.maxTicks})
				r.play(time.Second)
				require.Equal(t, c.fault, r.store.ended().Fault)
				require.Equal(t, matches.Aborted, r.game.result.GetDisposition())
			})
		})
	}
}

func TestOnlyAJobCanBeGivenUp(t *testing.T) {
	for _, job := range []bool{true, false} {
		bubble(t, func(r *rig) {
			if job {
				r.simulate(stepper, matches.Job{MaxTicks: 100})
			} else {
				r.begin()
			}
			require.NoError(t, r.Deliver(r.game, &pb.MatchUplink{GaveUp: true}))
			r.exchange()
			require.Equal(t, job, r.game.result.GetDisposition() == matches.Interrupted)
		})
	}
}
