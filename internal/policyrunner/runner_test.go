package policyrunner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/policyrunner"
)

func run(t *testing.T, code string) *policyrunner.Runner {
	runner := engine.Run(game(t), js(code), 1, []byte(`{"size":7}`))
	t.Cleanup(runner.Close)
	return runner
}

const diesOnOne = `let calls; function init(data) { log("init"); calls = data.size }
	function think(obs) { log("think"); if (obs.n) new ArrayBuffer(1 << 30); return [++calls] }`

func TestAKilledPolicyStartsAfreshOnTheNextCall(t *testing.T) {
	runner := run(t, diesOnOne)
	assert.Empty(t, runner.TakeLogs(), "nothing has been loaded yet")
	assert.Equal(t, []string{"8", "9"}, []string{reply(t, runner, 0), reply(t, runner, 0)})
	assert.Equal(t, policyrunner.MemoryLimit, failure(t, runner, 1).Code)
	assert.Equal(t, []string{"init", "think", "think", "think"}, runner.TakeLogs())
	assert.Zero(t, runner.Restarts())
	assert.Equal(t, "8", reply(t, runner, 0))
	assert.Equal(t, 1, runner.Restarts())
}

func TestThreeRestartsInARowAtMost(t *testing.T) {
	runner := run(t, diesOnOne)
	for range 3 {
		require.Equal(t, policyrunner.MemoryLimit, failure(t, runner, 1).Code)
	}
	require.Equal(t, "8", reply(t, runner, 0), "which ends the row")
	for range 4 {
		require.False(t, runner.GaveUp())
		_, err := runner.Think([]byte("not an observation"), nil)
		require.Error(t, err, "which does not")
		require.Equal(t, policyrunner.MemoryLimit, failure(t, runner, 1).Code)
	}
	assert.True(t, runner.GaveUp())
	runner.TakeLogs()
	assert.Equal(t, policyrunner.MemoryLimit, failure(t, runner, 0).Code)
	assert.Empty(t, runner.TakeLogs())
	assert.Equal(t, 6, runner.Restarts())
}

func TestAPolicyThatCannotStartIsTriedOnce(t *testing.T) {
	for _, code := range []string{`log("once"); throw 1`, `function init() { log("once"); throw 1 }` + idle} {
		runner := run(t, code)
		assert.Equal(t, policyrunner.Threw, failure(t, runner, 0).Code)
		assert.Equal(t, policyrunner.Threw, failure(t, runner, 0).Code)
		assert.True(t, runner.GaveUp())
		assert.Equal(t, []string{"once"}, runner.TakeLogs())
	}
}
