package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/audit/card"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
)

const manifestURI = "seatline://manifest"

// game is what the server says of itself.
type game struct {
	hash, recomputed string
	manifest         *manifest.Manifest
	scopes           []string
	tools            []*mcp.Tool
	schemas          map[string]*schema
	briefing         briefing

	// probes are made once, for the checks of intents.
	probes *probes
}

type briefing struct {
	YourRoles []string `json:"yourRoles"`
	Scopes    []string `json:"scopes"`
	Shortened []string `json:"shortened"`
	Mandate   struct {
		Autonomy  string         `json:"autonomy"`
		Directive jsontext.Value `json:"directive"`
		Limits    jsontext.Value `json:"limits"`
	} `json:"mandate"`
	Game struct {
		Title string `json:"title"`
		Doc   string `json:"doc"`
	} `json:"game"`
	Topics []surface.TopicLine `json:"topics"`
	Skills []struct {
		Name        string `json:"name"`
		Description string `json:"description"`
	} `json:"skills"`
}

func (a *audit) learn(ctx context.Context) error {
	list, err := ask(ctx, a, "tools/list", a.session.ListTools, &mcp.ListToolsParams{})
	if err != nil {
		return err
	}
	if a.hash, _ = list.Meta[hashKey].(string); !card.IsHash(a.hash) {
		return errors.New("its tool list names no surfaceHash")
	}
	if list.NextCursor != "" || slices.Contains(list.Tools, nil) {
		return errors.New("its tool list is not whole")
	}
	text, err := a.resource(ctx, manifestURI)
	if err == nil {
		a.manifest, err = manifest.Parse([]byte(text))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", manifestURI, err)
	}
	a.tools, a.scopes = list.Tools, surface.Scopes(a.manifest)
	if err := a.readSchemas(ctx); err != nil {
		return err
	}
	if _, err = a.brief(ctx); err != nil {
		return err
	}
	if len(a.briefing.YourRoles) == 0 {
		return errors.New("its briefing gives the token no role")
	}
	a.role = a.briefing.YourRoles[0]
	return nil
}

// brief reads the briefing again, since a seat has scopes and a mandate of its own.
func (a *audit) brief(ctx context.Context) (phase string, err error) {
	r, err := a.must(ctx, "game_briefing", nil)
	if err != nil {
		return "", err
	}
	a.briefing = r.briefing
	return r.Phase, nil
}

// held lists the game's scopes that the token has.
func (g *game) held() []string {
	return slices.DeleteFunc(slices.Clone(g.scopes), func(scope string) bool { return !slices.Contains(g.briefing.Scopes, scope) })
}

func (g *game) lists(tool string) bool {
	return slices.ContainsFunc(g.tools, func(t *mcp.Tool) bool { return t.Name == tool })
}
