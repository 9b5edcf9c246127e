// Package internal_test keeps imports pointing one way: edges, then the domain, then the manifest.
package internal_test

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/seatline/seatline/"

// A rule forbids the packages that match from to reach those that match to, however indirectly.
// Both are whole paths or their parents, and ours are written without the module.
type rule struct{ from, to, why string }

const (
	pure  = "internal/(matches|manifest|surface|policyrunner|fault|commanders/settings)"
	edges = "internal/(agentapi|studioapi|oauth|service|dev)|web"
)

var rules = []rule{
	{pure, edges + "|internal/(store|ephemeral|tenants|lobby|cluster)|gen/.*connect|net/http|database/sql|connectrpc.com|" +
		"github.com/(jackc|go-chi|redis|coder|modelcontextprotocol)",
		"the rules of a match know no SQL, HTTP or MCP, so that anything can run them; take an interface instead"},
	{"internal/manifest", "gen|internal/(surface|matches|policyrunner|commanders)", "the manifest is the bottom layer"},
	{"internal/(surface|policyrunner)", "internal/(matches|commanders)", "a match uses surfaces and policies, not the reverse"},
	{"internal/(store|ephemeral|tenants|commanders|lobby|cluster|simulation|practice|bench|matchlog|ladders|operators|scrub|traces|hosted|owners|signin|spectators|revocations)", edges + "|github.com/(go-chi|modelcontextprotocol)",
		"the edges call the domain, and map its errors to their transport"},
	{"internal/(store|tenants|commanders|lobby)", "internal/cluster|connectrpc.com", "the lobby is rows, and works with no worker"},
	{"internal/agentapi", "internal/studioapi", "an agent's credential must have no path to a studio's calls"},
	{"internal/studioapi", "internal/agentapi", "the edges share only the domain"},
	{"internal/agentapi", "internal/(owners|signin)", "an agent's credential must have no path to an owner's calls"},
	{"sdk|examples", "internal", "a studio builds these outside this module"},
	{"cmd/(api|worker)", "examples|internal/(dev|store/embedded)", "the service has no game and no database of its own"},
	{"cmd/(api|worker|seatline)|internal/runner/(model|script)|internal/runner$", "github.com/(anthropics|openai)",
		"no model's key belongs near the service, and the providers' SDKs take minutes to compile; only seatline-agent links them"},
	{"cmd", "testing|github.com/stretchr|pgregory.net|go.uber.org/goleak|(internal|e2e)/.*test", "test helpers stay out of binaries"},
}

// graph has each package's imports, without those of its tests.
type graph map[string][]string

func loadGraph(t *testing.T) graph {
	// The test cache sees only what this process reads, so it has to look at the sources too.
	require.NoError(t, filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return filepath.SkipDir
		}
		return err
	}))
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")
	list.Stderr = t.Output()
	out, err := list.Output()
	require.NoError(t, err)
	g := graph{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		if names := strings.Fields(line); !strings.HasPrefix(names[0], "internal/") { // the standard library has an internal/ too
			g[names[0]] = slices.DeleteFunc(names[1:], func(name string) bool { return strings.HasPrefix(name, "internal/") })
		}
	}
	// The bundler has a development server, which nothing here starts.
	delete(g, "github.com/evanw/esbuild/pkg/api")
	// Fosite links its own mocks, and an exporter that has some too.
	delete(g, "github.com/ory/fosite/internal")
	delete(g, "go.opentelemetry.io/otel/exporters/jaeger/internal/third_party/thrift/lib/go/thrift")
	return g
}

func matcher(pattern string) func(string) bool {
	return regexp.MustCompile(`^(\./)?(` + pattern + `)(/|$)`).MatchString
}

// chain returns the shortest run of imports from a package to a forbidden one, or nil.
func (g graph) chain(from string, forbidden func(string) bool) []string {
	seen := map[string]bool{}
	for queue := [][]string{{from}}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g[queue[0][len(queue[0])-1]] {
			path := append(slices.Clone(queue[0]), next)
			if forbidden(next) {
				return path
			}
			if !seen[next] {
				seen[next], queue = true, append(queue, path)
			}
		}
	}
	return nil
}

func TestImportsPointOneWay(t *testing.T) {
	g := loadGraph(t)
	require.NotEmpty(t, g.chain("./cmd/api", matcher("github.com/jackc")), "the search must find a chain that is known to exist")
	for _, r := range rules {
		covers, forbidden, covered := matcher(r.from), matcher(r.to), 0
		for name := range g {
			// A test helper may import anything, since the last rule keeps it out of binaries.
			if !strings.HasPrefix(name, "./") || strings.HasSuffix(name, "test") || !covers(name) {
				continue
			}
			covered++
			if chain := g.chain(name, forbidden); chain != nil {
				t.Errorf("%s\n\tis forbidden: %s", strings.Join(chain, " → "), r.why)
			}
		}
		assert.Positive(t, covered, "no package matches %s; has it moved?", r.from)
	}
}
