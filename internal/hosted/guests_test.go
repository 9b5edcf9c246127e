//go:build guests

package hosted_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

func pileInC(t testing.TB) policyrunner.Program {
	file := filepath.Join(t.TempDir(), "pile.wasm")
	output, err := exec.CommandContext(t.Context(), "clang", "--target=wasm32", "-O2", "-nostdlib", "-fno-builtin", "-Wall", "-Wextra", "-Werror",
		"-Wl,--no-entry,--strip-all,--max-memory=1048576", "-o", file, "testdata/pile.c").CombinedOutput()
	require.NoError(t, err, "%s", output)
	code, err := os.ReadFile(file)
	require.NoError(t, err)
	return policyrunner.Program{Runtime: policyrunner.WASM, Code: code}
}

func TestAGameInCIsPlayedAndRebuilt(t *testing.T) {
	module := pileInC(t)
	require.NoError(t, hosted.Check(engine, pile, module))

	r := newRig(t, module, lockstep, `{"ticks":3}`, matches.Agent)
	turn := func(intent string) matches.Ack {
		var decision int64
		require.Eventually(t, func() bool {
			news := r.wait()
			if news != nil {
				decision = news.Decision
			}
			return decision != 0
		}, time.Minute, time.Millisecond)
		return r.act(decision, intent)
	}
	r.hold()
	assert.True(t, turn(`{"kind":"add","n":40}`).OK)
	assert.Equal(t, "too_much", turn(`{"kind":"add","n":901}`).GameCode)
	r.stop()
	r.running.Wait()

	r.hold()
	assert.True(t, turn(`{"kind":"add","n":2}`).OK)
	teams := r.finish().GetTeams()
	assert.Equal(t, []string{matches.Win, `{"pile":42}`}, []string{teams[0].GetOutcome(), teams[0].GetReport()})
	assert.Equal(t, []string{matches.Loss, `{"pile":6}`}, []string{teams[1].GetOutcome(), teams[1].GetReport()})
}

func BenchmarkTickInC(b *testing.B) { benchmarkTicks(b, pileInC(b)) }
