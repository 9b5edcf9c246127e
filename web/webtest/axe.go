//go:build full

package webtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/chromedp/cdproto/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// axeSource installs this folder's package.json, the first time.
var axeSource = sync.OnceValues(func() ([]byte, error) {
	module, err := exec.CommandContext(context.Background(), "go", "env", "GOMOD").Output()
	if err != nil {
		return nil, err
	}
	here := filepath.Join(filepath.Dir(string(module)), "web", "webtest")
	file := filepath.Join(here, "node_modules", "axe-core", "axe.min.js")
	if _, err := os.Stat(file); err != nil {
		install := exec.CommandContext(context.Background(), "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
		install.Dir = here
		if out, err := install.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("install axe-core: %w: %s", err, out)
		}
	}
	return os.ReadFile(file)
})

const runAxe = `;axe.run({ iframes: false, preload: false, resultTypes: ["violations"] }).then(({ violations }) => violations
	.filter(({ impact }) => impact === "serious" || impact === "critical")
	.flatMap(({ id, nodes }) => nodes.map((node) => id + " at " + node.target + ": " + node.failureSummary + "\n")).join(""))`

// Axe returns the serious and critical findings of axe-core on the page as it stands.
func (b *Browser) Axe() string {
	b.t.Helper()
	source, err := axeSource()
	require.NoError(b.t, err)
	awaited := true
	result := Call(b, runtime.Evaluate, runtime.EvaluateParams{Expression: string(source) + "\n" + runAxe + ".then((found) => { window.axeFound = found; })", AwaitPromise: &awaited})
	require.Nil(b.t, result.ExceptionDetails)
	return Eval[string](b, "axeFound")
}

// Check fails the test if the page has serious axe findings, or if any so far has logged an error.
func (b *Browser) Check() {
	b.t.Helper()
	assert.Empty(b.t, b.Axe(), b.URL())
	assert.Empty(b.t, b.Errors())
}
