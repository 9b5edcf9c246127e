//go:build full && unix

package e2e

import (
	"cmp"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"
)

// serverScenarios are those that apply, each with the revision to run it on if it has a choice.
var serverScenarios = []string{
	"server-initialize", "ping", "tools-list 2025-11-25", "tools-list 2026-07-28", "tools-call-error 2026-07-28",
	"resources-list 2025-11-25", "resources-list 2026-07-28", "server-stateless", "caching", "http-header-validation",
	"dns-rebinding-protection", "sep-2164-resource-not-found", "sep-2640-skills-enumeration", "sep-2640-skills-manifest",
}

// excused are the checks of those scenarios that do not pass. docs/mcp.md says why.
var excused = []string{
	"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400", "sep-2549-prompts-list-caching-hints", "sep-2164-data-uri",
}

// conformance runs MCP's conformance suite, which needs a newer Node than the rest of the project.
func conformance(t *testing.T, arguments ...string) *exec.Cmd {
	t.Helper()
	node := cmp.Or(os.Getenv("CONFORMANCE_NODE"), "node")
	version := run(t, exec.Command(node, "--version"))
	require.GreaterOrEqual(t, version, "v22", "set CONFORMANCE_NODE to the path of Node 22 or later")
	return command(nil, node, append([]string{npmTool(t, "e2e", "conformance")}, arguments...)...)
}

// requirePassed reads the results that the suite has saved in a folder, and returns the checks that passed.
func requirePassed(t *testing.T, folder string) (passed []string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(folder, "*", "checks.json"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		var checks []struct{ ID, Status, ErrorMessage string }
		decode(t, data, &checks)
		for _, check := range checks {
			failed := check.Status == "FAILURE" || check.Status == "WARNING"
			assert.Equal(t, slices.Contains(excused, check.ID), failed, "%+v", check)
			if check.Status == "SUCCESS" {
				passed = append(passed, check.ID)
			}
		}
	}
	require.NotEmpty(t, passed)
	return passed
}

func TestTheConformanceSuitesServerScenarios(t *testing.T) {
	t.Parallel()
	tb := hostTag(t, deploy(t).newStudio(t), 200, "--clock", "lockstep")
	target, err := url.Parse(tb.MCPURL)
	require.NoError(t, err)
	// The suite sends no token, and knows nothing of a rate limit.
	pace := rate.NewLimiter(9, 15)
	front := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		_ = pace.Wait(r.In.Context())
		r.Out.URL, r.Out.Host = target, r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+tb.CommanderToken)
	}})
	defer front.Close()

	for _, scenario := range serverScenarios {
		t.Run(scenario, func(t *testing.T) {
			results := t.TempDir()
			name, revision, chosen := strings.Cut(scenario, " ")
			arguments := []string{"server", "--url", front.URL, "--scenario", name, "--output-dir", results}
			if chosen {
				arguments = append(arguments, "--spec-version", revision)
			}
			start(t, conformance(t, arguments...)).wait() // an excused check fails it too
			t.Log(len(requirePassed(t, results)), "checks passed")
		})
	}
}

func TestTheDocsAccountForEveryConformanceScenario(t *testing.T) {
	t.Parallel()
	docs, err := os.ReadFile("../docs/mcp.md")
	require.NoError(t, err)
	_, table, _ := strings.Cut(string(docs), "| does not apply |")
	patterns := regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(table, -1)
	listed := regexp.MustCompile(`(?m)^  - (\S+)`).FindAllStringSubmatch(run(t, conformance(t, "list", "--server")), -1)
	require.NotEmpty(t, listed)
	for _, scenario := range listed {
		runs := slices.ContainsFunc(serverScenarios, func(s string) bool { return strings.Fields(s)[0] == scenario[1] })
		explained := slices.ContainsFunc(patterns, func(pattern []string) bool {
			matched, _ := path.Match(pattern[1], scenario[1])
			return matched
		})
		assert.NotEqual(t, runs, explained, "%s must be either run or explained", scenario[1])
	}
	for _, check := range excused {
		assert.Contains(t, string(docs), check)
	}
}
