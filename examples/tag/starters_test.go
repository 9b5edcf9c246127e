package tag

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/examples/table/tabletest"
	"github.com/seatline/seatline/internal/policyrunner"
)

func starter(file, knobs string) policyrunner.Artifact {
	return policyrunner.Artifact{From: "tag-strategy/" + file, Knobs: []byte(knobs)}
}

// totals adds up red's reports over a few matches against the hard bot.
func totals(t *testing.T, artifact policyrunner.Artifact, directive string) (sum Report) {
	var given []byte
	if directive != "" {
		given = []byte(directive)
	}
	policy := sandboxed(t, artifact, given, 0)
	for seed := range int64(3) {
		r := play(t, seed, policy, builtIn(OpponentHard), nil).Report("red").(Report)
		sum.Gems, sum.Dashes, sum.TimesTagged, sum.IdleTicks = sum.Gems+r.Gems, sum.Dashes+r.Dashes, sum.TimesTagged+r.TimesTagged, sum.IdleTicks+r.IdleTicks
	}
	return sum
}

func TestTheScriptPlaysAsThePlannerDoes(t *testing.T) {
	assert.Equal(t, totals(t, starter("planner.js", ""), ""), totals(t, policyrunner.Artifact{Code: string(tabletest.Read(t, "skill/policy.js"))}, ""))
}

func TestEachKnobAndModeDoesWhatItSays(t *testing.T) {
	assert.Positive(t, totals(t, starter("simple.js", ""), "").Dashes)
	assert.Zero(t, totals(t, starter("simple.js", `{"dashWithin":0}`), "").Dashes)

	planner := starter("planner.js", "")
	usual, wary := totals(t, planner, ""), totals(t, starter("planner.js", `{"margin":10}`), "")
	assert.Less(t, wary.Gems, usual.Gems)
	assert.Equal(t, wary, totals(t, planner, `{"mode":"play","params":{"margin":10}}`))

	evading := totals(t, planner, `{"mode":"evade","params":{}}`)
	assert.Less(t, evading.Gems, usual.Gems/2)
	assert.Less(t, evading.TimesTagged, usual.TimesTagged)

	assert.Greater(t, totals(t, planner, `{"mode":"guard","params":{}}`).IdleTicks, 2*usual.IdleTicks)
}
