//go:build guests

package policies_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/tag"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/policyrunner/wasmguest"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestExamples(t *testing.T) {
	r := newRig(t)
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			p := r.build(t, language)
			t.Run("plays the samples as the reference does", func(t *testing.T) { r.playSamples(t, p) })
			t.Run("leaks no memory", func(t *testing.T) { r.playForLong(t, p) })
			t.Run("beats the easy bot", func(t *testing.T) {
				for seed := range int64(5) {
					report := r.playMatch(t, p, seed, nil)
					require.Greater(t, report.Score, report.RivalScore, "seed %d", seed)
				}
			})
		})
	}
}

func TestTheRustExampleFollowsItsDirective(t *testing.T) {
	r := newRig(t)
	p := r.build(t, "rust")
	gathering, hiding := r.playMatch(t, p, 1, nil), r.playMatch(t, p, 1, []byte(`{"mode":"hide","params":{}}`))
	require.Less(t, 3*hiding.Gems, gathering.Gems)
}

func (r *rig) playSamples(t *testing.T, p policyrunner.Program) {
	for _, matchData := range [][]byte{r.matchData, nil} {
		example, reference, kinds := r.run(t, p, matchData), r.run(t, r.reference, matchData), map[string]bool{}
		for _, observation := range r.observations {
			intents := think(t, example, observation, nil)
			require.Equal(t, fmt.Sprintf("%s", think(t, reference, observation, nil)), fmt.Sprintf("%s", intents))
			require.Equal(t, reference.TakeLogs(), example.TakeLogs())
			for _, text := range intents {
				_, intent, violation := r.manifest.CleanIntent(nil, text)
				require.Nil(t, violation)
				kinds[intent.Kind] = true
			}
		}
		require.True(t, kinds["move"] && kinds["chase"], "the samples reach both halves of the policy")
	}
}

// playForLong goes below policyrunner, which does not show the size of a guest's memory.
func (r *rig) playForLong(t *testing.T, p policyrunner.Program) {
	engine, err := wasmguest.Open(wasmguest.Config{})
	require.NoError(t, err)
	defer engine.Close()
	module, err := engine.Compile(t.Context(), p.Code, wasmguest.Spec{
		Funcs: []wasmguest.Func{{Name: "think", Replies: true}}, MemoryBytes: r.manifest.Control.Policy.MemoryBytes,
	})
	require.NoError(t, err)
	in, err := module.Instantiate(wasmguest.Options{StartFuel: policyrunner.FuelPerMs, MaxOutputBytes: 1000})
	require.NoError(t, err)
	memoryAfter := func(calls int) int {
		for i := range calls {
			_, err := in.Call("think", r.observations[i%len(r.observations)], policyrunner.FuelPerMs)
			require.NoError(t, err)
		}
		return in.MemoryBytes()
	}
	require.Equal(t, memoryAfter(1000), memoryAfter(10_000))
}

// playMatch plays red against the easy bot. The game must accept every one of the policy's intents.
func (r *rig) playMatch(t *testing.T, p policyrunner.Program, seed int64, directive []byte) tag.Report {
	red, blue := game.Seat{Team: "red", Role: "player"}, game.Seat{Team: "blue", Role: "player"}
	world, err := tag.Definition.New(game.Setup{Seed: seed, Options: []byte("{}")})
	require.NoError(t, err)
	policy := r.run(t, p, encode(t, world.(game.MatchDataProvider).MatchData(red)))
	bot := tag.Definition.Bot(blue, string(tag.OpponentEasy), seed)
	for world.Outcome(red.Team) == game.Running {
		for _, intent := range think(t, policy, encode(t, world.Observe(red, -1, nil)), directive) {
			require.NoError(t, world.Apply(red, intent, game.Context{}))
		}
		for _, intent := range bot.Think(world.Observe(blue, -1, nil)) {
			require.NoError(t, world.Apply(blue, encode(t, intent), game.Context{}))
		}
		world.Step()
	}
	return world.Report(red.Team).(tag.Report)
}
