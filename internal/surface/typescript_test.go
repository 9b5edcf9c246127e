//go:build full

package surface_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/surface"
)

// Each @ts-expect-error fails the compile if the types let its line through.
const usage = `
import type { Observation, Intent, MoveIntent, Think, Init, Detail, Modes, Starter } from "./game";
import type { Intent as ScoutIntent } from "./scout";

export const observations: Observation[] = %s;
export const intents: Intent[] = %s;
export const detail: Detail = ["map"];
export const init: Init = (data) => { data.heights[0][0].toFixed(); };
export const think: Think = (obs) =>
  obs.units.flatMap((u) => u.jobs).map((job) => ({ kind: "move", x: job.kind === "guard" ? job.who.length : 0 }));

export const modes: Modes = { raid: { doc: "Go.", params: { x: { t: "opt", item: { t: "int", min: 0, max: 9 } } } }, rest: {} };
export const steered: Think<{ mode: "raid"; params: { x: number } }> = (_, { params }) => [{ kind: "move", x: params.x }];
export const starter: Starter<{ x: number }> = {
  knobs: { type: "object" },
  createPolicy: ({ x }) => ({ modes, detail, init, defaultDirective: { mode: "rest" }, think: (_, d) => d.mode === "rest" ? [] : [{ kind: "move", x }] }),
};

export const answers: Think = (obs) => (obs.signals?.inbox ?? []).map(({ id }) => ({ kind: "signal_update", id, update: "ack" }));
export const asks: ScoutIntent = { kind: "signal", signal: { kind: "help", to: "team" } };

// @ts-expect-error
export const toNobody: Intent = { kind: "signal", signal: { kind: "help", to: "cook" } };
// @ts-expect-error
export const unbounded: Modes = { raid: { params: { x: { t: "int" } } } };
// @ts-expect-error
export const thoughtless: Starter = { knobs: {}, createPolicy: () => ({ modes }) };
// @ts-expect-error
export const missing: MoveIntent = { kind: "move" };
// @ts-expect-error
export const unknownKind: Intent = { kind: "fly" };
// @ts-expect-error
export const badId: MoveIntent = { kind: "move", x: 0, marshalJSON: "w_1" };
// @ts-expect-error
export const notEmpty: Observation["home"]["none"] = { a: 1 };
// @ts-expect-error
export const otherRole: ScoutIntent = { kind: "Move" };
`

func TestTypeScriptPassesStrictTSC(t *testing.T) {
	tsc, err := filepath.Abs("../../tools/node_modules/.bin/tsc")
	require.NoError(t, err)
	require.FileExists(t, tsc, "run npm ci in tools/")

	m := awkward(t)
	observations, intents := examples(m, 50)
	idle := surface.New(sized{roles: 2}.manifest(t))
	files := map[string]string{
		"game.d.ts": surface.TypeScript(m),
		"scout.ts":  topic(t, surface.New(m), "types/scout"),
		"large.ts":  surface.TypeScript(sized{kinds: 200, pad: "<", nameLen: 48}.manifest(t)),
		"idle.ts":   topic(t, idle, "types/role1"),
		"usage.ts":  fmt.Sprintf(usage, encode(t, observations), encode(t, intents)),
	}
	run(t, writeFiles(t, files), nil, tsc, append([]string{"--strict", "--noEmit", "--target", "es2022"}, keys(files)...)...)
}
