//go:build full

package hosted_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/surface"
)

// Each @ts-expect-error fails the compile if the types let its line through.
const typedModule = `
import type { CreateBot, CreateGame, Game } from "./module";
import type * as g from "./types";

interface Pile {
  Team: g.Team; Role: g.Role; Opponent: g.Opponent; GameErrorCode: g.GameErrorCode; Intent: g.Intent;
  Observation: g.Observation; GameEvent: g.GameEvent; Report: g.Report; Directive: g.Directive;
  Limits: g.Limits; MatchOptions: g.MatchOptions;
}

export const createGame: CreateGame<Pile> = ({ options }) => {
  const piles = { west: 0, east: 0 };
  let tick = 0;
  return {
    step: () => void tick++,
    apply(seat, intent, { mandate }) {
      if (intent.n > (mandate.limits?.most ?? mandate.directive.goal)) return "too_much";
      piles[seat.team] += intent.n;
    },
    observe: (seat) => ({ tick, pile: piles[seat.team] }),
    events: () => [],
    outcome: () => (tick < (options.ticks ?? 9) ? "running" : "draw"),
    report: (team) => ({ pile: piles[team] }),
  };
};
export const createBot: CreateBot<Pile> = ({ level }) => ({ think: (obs) => (level === "idle" ? [] : [{ kind: "add", n: obs.pile }]) });

// @ts-expect-error
export const refusal: Game<Pile>["apply"] = () => "nope";
// @ts-expect-error
export const sight: Game<Pile>["observe"] = () => ({ tick: 0 });
// @ts-expect-error
export const bot: CreateBot<Pile> = () => ({ think: () => [{ kind: "fly" }] });
`

func TestTheDeclarationsFitTheGeneratedTypes(t *testing.T) {
	tsc, err := filepath.Abs("../../tools/node_modules/.bin/tsc")
	require.NoError(t, err)
	require.FileExists(t, tsc, "run npm ci in tools/")
	declarations, err := os.ReadFile("../../sdk/hosted/module.d.ts")
	require.NoError(t, err)

	cmd := exec.CommandContext(t.Context(), tsc, "--strict", "--noEmit", "--target", "es2022", "game.ts")
	cmd.Dir = t.TempDir()
	for name, text := range map[string]string{"module.d.ts": string(declarations), "types.ts": surface.TypeScript(pile), "game.ts": typedModule} {
		require.NoError(t, os.WriteFile(filepath.Join(cmd.Dir, name), []byte(text), 0o600))
	}
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}
