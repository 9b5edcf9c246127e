package tabletest

import (
	"context"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/examples/table"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/sdk/go/game"
)

const maxTicks = 2000

var engine = sync.OnceValues(func() (*policyrunner.Engine, error) {
	return policyrunner.Open(context.Background(), policyrunner.Config{})
})

// Rules plays a game with no service.
type Rules struct {
	Manifest   *manifest.Manifest
	Definition game.Definition
}

// Encode marshals a value as the SDK would.
func Encode(t testing.TB, value any) jsontext.Value {
	text, err := json.Marshal(value, json.Deterministic(true))
	require.NoError(t, err)
	return text
}

// Open makes a game that must be valid.
func (r Rules) Open(t testing.TB, setup game.Setup) table.Adapter {
	if setup.Options == nil {
		setup.Options = []byte("{}")
	}
	made, err := r.Definition.New(setup)
	require.NoError(t, err)
	return made.(table.Adapter)
}

// Seat is a team's only seat.
func (r Rules) Seat(team string) game.Seat {
	return game.Seat{Team: team, Role: r.Manifest.Roles.Values[0]}
}

// Play runs a whole match in the SDK's order: all think, all apply, step. A player is a bot's level, or a starter, which
// runs in the real sandbox. No intent may be refused. Each, which may be nil, is called before each step and at the end.
func (r Rules) Play(t testing.TB, setup game.Setup, players []string, each func(table.Adapter)) table.Adapter {
	g := r.Open(t, setup)
	var bots []func() []any
	for i, team := range setup.Teams {
		bots = append(bots, r.player(t, g, r.Seat(team), players[i], 10*setup.Seed+int64(i)))
	}
	for range maxTicks {
		intents := make([][]any, len(bots))
		for i, team := range setup.Teams {
			if g.Outcome(team) == game.Running && g.Awaiting(r.Seat(team)) {
				intents[i] = bots[i]()
			}
		}
		over := true
		for i, team := range setup.Teams {
			for _, intent := range intents[i] {
				require.NoError(t, g.Apply(r.Seat(team), Encode(t, intent), game.Context{}))
			}
		}
		for _, team := range setup.Teams {
			over = over && g.Outcome(team) != game.Running
		}
		if each != nil {
			each(g)
		}
		if over {
			return g
		}
		g.Step()
	}
	require.FailNow(t, "the match does not end")
	return nil
}

func (r Rules) player(t testing.TB, g table.Adapter, seat game.Seat, name string, seed int64) func() []any {
	if r.Manifest.Opponents.Has(name) {
		bot := r.Definition.Bot(seat, name, seed)
		return func() []any { return bot.Think(g.Observe(seat, -1, nil)) }
	}
	sandbox, err := engine()
	require.NoError(t, err)
	program, err := sandbox.Build(t.Context(), r.Manifest, policyrunner.Artifact{From: name})
	require.NoError(t, err)
	runner := sandbox.Run(r.Manifest, program, uint64(seed), nil)
	t.Cleanup(runner.Close)
	return func() (intents []any) {
		result, err := runner.Think(Encode(t, g.Observe(seat, -1, r.sections())), nil)
		require.NoError(t, err)
		for _, intent := range result.Intents {
			intents = append(intents, jsontext.Value(intent))
		}
		return intents
	}
}

func (r Rules) sections() []string { return r.Manifest.ObservationScope.Sections.Values }

// Outputs renders all that a team can be shown, each of which must fit its schema.
func (r Rules) Outputs(t testing.TB, g table.Adapter, team string) (texts string) {
	m, seat := r.Manifest, r.Seat(team)
	texts = fit(t, m.Observation, g.Observe(seat, -1, r.sections())) + fit(t, m.View, g.View(team)) + fit(t, m.Report, g.Report(team))
	for _, event := range g.Events(seat, -1) {
		texts += fit(t, m.Event, event)
	}
	return texts + string(Encode(t, []any{g.Awaiting(seat), g.Outcome(team), g.Rank(team)}))
}

func fit(t testing.TB, schema *manifest.Node, value any) string {
	text := Encode(t, value)
	_, violation := schema.Clean(nil, text)
	require.Nil(t, violation, "%s", text)
	return string(text)
}

// Copy saves a game and loads it into a new one.
func (r Rules) Copy(t testing.TB, setup game.Setup, g table.Adapter) table.Adapter {
	saved, err := g.Save()
	require.NoError(t, err)
	loaded := r.Open(t, setup)
	require.NoError(t, loaded.Load(saved))
	return loaded
}

// CheckMatch plays a match twice. Both must go the same way, through states that fit their schemas, differ in
// their digests, and come back from a save as they were.
func (r Rules) CheckMatch(t *testing.T, setup game.Setup, players []string) {
	var first, second []uint64
	r.Play(t, setup, players, func(g table.Adapter) {
		require.NotContains(t, first, g.Digest())
		first = append(first, g.Digest())
		fit(t, r.Manifest.Observer, g.ObserverView())
		loaded := r.Copy(t, setup, g)
		require.Equal(t, g.Digest(), loaded.Digest())
		for _, team := range setup.Teams {
			require.Equal(t, r.Outputs(t, g, team), r.Outputs(t, loaded, team))
		}
	})
	r.Play(t, setup, players, func(g table.Adapter) { second = append(second, g.Digest()) })
	require.Equal(t, first, second)
}
