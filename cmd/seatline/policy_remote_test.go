package main

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// useCommander points the commands at a new commander, through the environment.
func useCommander(t *testing.T, studio *servicetest.Studio) *servicetest.Commander {
	commander := studio.Commander("ada")
	t.Setenv("SEATLINE_MCP_URL", commander.GetMcpUrl())
	t.Setenv("SEATLINE_TOKEN", commander.Token)
	return commander
}

// runRemote runs `seatline policy` and returns all that it printed.
func runRemote(ctx context.Context, args ...string) (string, error) {
	var out bytes.Buffer
	command, err := kong.Must(&cli{}, kong.Writers(&out, &out), kong.BindTo(ctx, (*context.Context)(nil))).Parse(append([]string{"policy"}, args...))
	if err == nil {
		err = command.Run()
	}
	return out.String(), err
}

// savePolicy writes each pair of name and text to a new folder, and returns the first one's path.
func savePolicy(t *testing.T, nameText ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(nameText); i += 2 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, nameText[i]), []byte(nameText[i+1]), 0o600))
	}
	return filepath.Join(dir, nameText[0])
}

func TestPolicyDeploy(t *testing.T) {
	studio := servicetest.Start(t).Studio("acme")
	commander, ctx := useCommander(t, studio), t.Context()
	good := savePolicy(t, "good.js", `function think() { log("hi\x1b[2J"); return [{kind: "add", n: 0}] }`)

	out, err := runRemote(ctx, "deploy", good)
	require.NoError(t, err)
	assert.Contains(t, out, "Version 1 loads.")

	studio.Simulate(1, nil)
	out, err = runRemote(ctx, "deploy", good)
	require.NoError(t, err)
	assert.Regexp(t, `^Version 2 is deployed. Its probe gave 1 intent for \d+ fuel.\n  an intent is invalid: .*1\.\.100.*\n  log: hi \[2J\n$`, out)

	script := savePolicy(t, "mine.js", "function think() {\n  return [1 2];\n}")
	out, err = runRemote(ctx, "deploy", script)
	require.ErrorContains(t, err, "refused")
	assert.True(t, strings.HasPrefix(out, script+":2:13: compile: "), out)

	entry := savePolicy(t, "main.ts", `export { think } from "./plan";`, "plan.ts", "export function think(): never {\n  throw new Error('no plan');\n}")
	out, err = runRemote(ctx, "deploy", entry)
	require.ErrorContains(t, err, "refused")
	assert.Contains(t, out, filepath.Join(filepath.Dir(entry), "plan.ts")+":2:")
	assert.Contains(t, out, "threw: Error: no plan")

	out, err = runRemote(ctx, "deploy", script, "--json")
	require.Error(t, err)
	assert.Regexp(t, `^{"ok":false,"error":{"code":"compile".*}\n$`, out)
	assert.EqualValues(t, 2, commander.Agent().OK("policy_status", nil).Get("policy.version"))

	_, err = runRemote(ctx, "deploy", good, "--role", "wing")
	require.ErrorContains(t, err, "forbidden")
	_, err = runRemote(ctx, "deploy", good, "--token", "wrong")
	require.ErrorContains(t, err, "check --url and --token")
}

func TestPolicyDeployOfAStarter(t *testing.T) {
	studio := servicetest.Start(t).Studio("acme")
	studio.Promote(servicetest.Manifest(`"version": "1"`, `"version": "2"`, `"skills": []`, `"starters": {"kit/add.js": {"summary": "Adds."}},
		"skills": [{"name": "kit", "description": "Kit.", "files": {"SKILL.md": "---\nname: kit\n---\n", "add.js":
		"export const knobs = {type: 'object', properties: {n: {type: 'integer', maximum: 9}}}; export function createPolicy({n}) { log(n); return {think: () => []} }"}}]`))
	useCommander(t, studio)

	out, err := runRemote(t.Context(), "deploy", "--from", "kit/add.js", "--knobs", `{"n":7}`)
	require.NoError(t, err)
	assert.Contains(t, out, "log: 7")
	_, err = runRemote(t.Context(), "deploy", "--from", "kit/add.js", "--knobs", `{"n":10}`)
	require.ErrorContains(t, err, "refused")
	_, err = runRemote(t.Context(), "practice", "--from", "kit/add.js")
	require.ErrorContains(t, err, "does not offer practice")
}

func TestRemoteCommandsRefuseBadFlagsBeforeTheyConnect(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it connected") }))
	defer server.Close()
	path := savePolicy(t, "mine.js", "function think() { return [] }")
	for want, args := range map[string][]string{
		"either a path or --from": {"deploy"},
		"give either":             {"deploy", path, "--from", "kit/a.js"},
		"--knobs goes with":       {"deploy", path, "--knobs", "{}"},
		"--knobs must be":         {"deploy", "--from", "kit/a.js", "--knobs", "[]"},
		"--options must be":       {"practice", path, "--options", "{"},
		"--runs must be":          {"practice", path, "--runs", "0"},
		"nowhere.js":              {"practice", "nowhere.js"},
	} {
		_, err := runRemote(t.Context(), append(args, "--url", server.URL, "--token", "t")...)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheTokenDoesNotFollowARedirect(t *testing.T) {
	var reached atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	server := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer server.Close()
	_, err := runRemote(t.Context(), "deploy", "--from", "kit/a.js", "--url", server.URL, "--token", "t")
	require.Error(t, err)
	assert.False(t, reached.Load())
}
