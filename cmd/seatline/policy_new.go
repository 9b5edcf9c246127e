package main

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/policyrunner/bundle"
	"github.com/seatline/seatline/internal/policyrunner/knobs"
	"github.com/seatline/seatline/internal/surface"
)

var (
	//go:embed project/tsconfig.json
	projectConfig string
	//go:embed project/sandbox.d.ts
	projectGlobals string
	//go:embed project/policy.ts.tmpl
	projectEntry string
)

type policyNewCmd struct {
	Dir      string `arg:"" help:"The folder to write the project in."`
	Manifest string `required:"" type:"path" placeholder:"PATH" help:"The game's manifest, or its folder."`
	Role     string `placeholder:"ROLE" help:"Allow only this role's intents in the types."`
	From     string `placeholder:"STARTER" help:"Start from a copy of this starter, one of the keys of the manifest's starters."`
}

// entryData fills the template of policy.ts, with source text.
type entryData struct{ From, Knobs, Intent string }

func (c *policyNewCmd) Run(ctx context.Context, command *kong.Context) error {
	m, err := c.readGame()
	if err != nil {
		return err
	}
	files, data := map[string]string{}, entryData{Intent: exampleIntent(m)}
	if c.From != "" {
		if files, data, err = c.fork(ctx, m); err != nil {
			return err
		}
	}
	var entry strings.Builder
	if err := template.Must(template.New("").Parse(projectEntry)).Execute(&entry, data); err != nil {
		return err
	}
	maps.Copy(files, map[string]string{
		"policy.ts": entry.String(), "game.d.ts": surface.TypeScript(m), "sandbox.d.ts": projectGlobals, "tsconfig.json": projectConfig,
	})
	if err := writeNewFiles(c.Dir, files); err != nil {
		return err
	}
	_, err = fmt.Fprintf(command.Stdout, "Wrote %s in %s.\nEdit policy.ts, then: seatline policy build %[2]s --manifest %s\n",
		strings.Join(slices.Sorted(maps.Keys(files)), ", "), c.Dir, c.Manifest)
	return err
}

// readGame gives the manifest with only the role's intents.
func (c *policyNewCmd) readGame() (*manifest.Manifest, error) {
	m, err := readManifest(c.Manifest)
	switch {
	case err != nil:
		return nil, err
	case m.Control.Policy == nil || !slices.Contains(m.Control.Policy.Runtimes, policyrunner.JS):
		return nil, fmt.Errorf(`%s takes no JavaScript policies: its control.policy.runtimes must have "js"`, m.ID)
	case c.Role == "":
		return m, nil
	case !m.Roles.Has(c.Role):
		return nil, fmt.Errorf("--role must be one of %s", strings.Join(m.Roles.Values, ", "))
	}
	for _, starter := range m.Starters {
		if starter.Path == c.From && len(starter.Roles) > 0 && !slices.Contains(starter.Roles, c.Role) {
			return nil, fmt.Errorf("%s plays only %s", c.From, strings.Join(starter.Roles, ", "))
		}
	}
	cut := *m
	cut.Intents = slices.DeleteFunc(slices.Clone(m.Intents), func(in manifest.Intent) bool { return !in.Allows(c.Role) })
	return &cut, nil
}

// fork copies the starter and the skill files that it imports. They keep their names, so their imports hold.
func (c *policyNewCmd) fork(ctx context.Context, m *manifest.Manifest) (files map[string]string, data entryData, err error) {
	engine, err := policyrunner.Open(ctx, policyrunner.Config{})
	if err != nil {
		return nil, data, err
	}
	defer engine.Close()
	schema, err := engine.StarterKnobs(ctx, m, c.From)
	if err != nil {
		return nil, data, err
	}
	defaults, err := knobs.Defaults(schema)
	if err == nil {
		defaults, err = jsontext.AppendFormat(nil, defaults, jsontext.WithIndent("  "))
	}
	scripts := policyrunner.SkillScripts(m)
	files = bundle.Gather(c.From, func(name string) (string, bool) {
		text, ok := scripts[name]
		return text, ok
	})
	return files, entryData{From: strconv.Quote("./" + c.From), Knobs: string(defaults)}, err
}

// exampleIntent spells the first intent with its smallest params.
func exampleIntent(m *manifest.Manifest) string {
	if len(m.Intents) == 0 {
		return ""
	}
	text := "{ kind: " + strconv.Quote(m.Intents[0].Kind)
	for _, param := range m.Intents[0].Params {
		if !param.Optional {
			text += fmt.Sprintf(", %s: %s", param.Name, param.Node.Smallest())
		}
	}
	return withoutControls(text) + " }"
}

// writeNewFiles writes none of the files if one of them is there already.
func writeNewFiles(dir string, files map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s exists already: choose another folder", filepath.Join(dir, name))
		}
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
