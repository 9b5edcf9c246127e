package surface

import (
	"embed"
	"slices"
	"strings"
	"text/template"

	"github.com/seatline/seatline/internal/manifest"
)

//go:embed texts/*.md
var textFiles embed.FS

var texts = template.Must(template.New("").
	Funcs(template.FuncMap{"join": strings.Join, "line": oneLine, "number": number, "outline": outline, "last": last}).
	ParseFS(textFiles, "texts/*.md"))

func last(values []string) string { return values[len(values)-1] }

// game is a manifest as the texts see it.
type game struct {
	*manifest.Manifest
	// Each mode is nil unless the game declares it.
	Policy   *manifest.PolicyMode
	Practice *manifest.PracticeMode
	Pool     *manifest.PoolMode
	JS, WASM bool
	// Starters is empty in a game that runs no JavaScript, since none of them could be deployed.
	Starters []manifest.Starter

	ActLimit  int
	Reference string // the name of the reference skill

	intentsOf map[string][]manifest.Intent // by role
}

func newGame(m *manifest.Manifest) *game {
	g := &game{Manifest: m, ActLimit: actLimit(m), Reference: m.ID + "-reference", intentsOf: map[string][]manifest.Intent{}}
	g.Policy, g.Practice, g.Pool = m.Control.Policy, m.Control.Practice, m.Control.Pool
	if g.Policy != nil {
		g.JS, g.WASM = slices.Contains(g.Policy.Runtimes, "js"), slices.Contains(g.Policy.Runtimes, "wasm")
	}
	if g.JS {
		g.Starters = m.Starters
	}
	for _, in := range m.Intents {
		for _, role := range in.Roles {
			g.intentsOf[role] = append(g.intentsOf[role], in)
		}
	}
	return g
}

// PracticeTicks is the length of a first practice: five minutes of play, since a game may have no end.
func (g *game) PracticeTicks() int { return min(g.Practice.MaxTicks, 5*60*g.TickRate) }

func (g *game) render(name string) string {
	var b strings.Builder
	err := texts.ExecuteTemplate(&b, name, g)
	return must(b.String(), err)
}
