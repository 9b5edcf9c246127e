package renderer_test

import (
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/sdk/go/game/renderer"
)

func folder(entry string) fstest.MapFS {
	return fstest.MapFS{
		"draw/renderer.ts": {Data: []byte(entry)},
		"rules.ts":         {Data: []byte(`export const double = (n: number) => 2 * n`)},
		"draw/look.css":    {Data: []byte(`b { color: red }`)},
	}
}

func TestABundleIsOneScriptThatDefinesRender(t *testing.T) {
	script, err := renderer.Bundle(folder(`import { double } from "../rules"; import look from "./look.css"; export const render = (n: number) => look + double(n)`), "draw/renderer.ts")
	require.NoError(t, err)
	node := exec.CommandContext(t.Context(), "node", "-")
	node.Stdin = strings.NewReader(script + "console.log(render(21))")
	out, err := node.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, "b { color: red }42\n", string(out))
}

func TestAFaultNamesItsPlace(t *testing.T) {
	for entry, want := range map[string]string{
		`export function render( {`:  "draw/renderer.ts:1:26: ",
		`export function draw() {}`:  `for import "render"`,
		`import "left-pad"`:          `draw/renderer.ts:1:8: "left-pad" is not a relative path`,
		`import "../../outside.js"`:  "is not a relative path among the renderer's files",
		`import "./missing"; let a;`: `file named "draw/missing"`,
	} {
		_, err := renderer.Bundle(folder(entry), "draw/renderer.ts")
		assert.ErrorContains(t, err, want)
	}
}
