package audit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seatline/seatline/internal/manifest"
)

// maxTexts is as many topics, and as many files, as are read: about ten minutes of calls each.
const maxTexts = 5000

var (
	// families are the topics that list others.
	families   = []string{"role/<role>", "<topic>", "intent/<kind>", "observation/<field>", "types/<role>", "schema/<name>"}
	indexEntry = regexp.MustCompile(`(?m)^- ([^:\n]+)`)

	errTooMany = fmt.Errorf("the game has more than %d topics or files", maxTexts)
)

func digest[T string | []byte](text T) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// recompute follows the recipe in docs/audit.md. It derives nothing from the manifest: every text is read.
func (a *audit) recompute(ctx context.Context, c *check) error {
	files, err := a.readFiles(ctx, c)
	if err != nil {
		return err
	}
	topics, err := a.readTopics(ctx, c)
	if err != nil {
		return err
	}
	tools := object{}
	for _, t := range a.tools {
		hints := t.Annotations
		bare := hints != nil && hints.DestructiveHint != nil && hints.Title == t.Title && t.OutputSchema == nil && len(t.Meta)+len(t.Icons) == 0
		if c.expect(bare && tools[t.Name] == nil, "the tool %s has members that the hash does not cover, or is listed twice", t.Name); bare {
			tools[t.Name] = []any{t.Title, t.Description, t.InputSchema, hints.ReadOnlyHint, *hints.DestructiveHint, hints.IdempotentHint}
		}
	}
	a.compareBriefing(c, files)
	for _, texts := range []map[string]string{files, topics} {
		for name, text := range texts {
			texts[name] = digest(text)
		}
	}
	whole := jsontext.Value(encode(object{
		"manifest": jsontext.Value(a.manifest.JSON), "instructions": a.session.InitializeResult().Instructions,
		"tools": tools, "files": files, "lines": a.briefing.Topics, "topics": topics,
	}))
	if err := whole.Canonicalize(); err != nil {
		return err
	}
	a.recomputed = digest([]byte(whole))
	c.expect(a.recomputed == a.hash, "the server names %s, and what it serves adds up to %s", a.hash, a.recomputed)
	return nil
}

// readFiles reads each file of each skill in both of the ways that an agent can.
func (a *audit) readFiles(ctx context.Context, c *check) (map[string]string, error) {
	files, params := map[string]string{}, &mcp.ListResourcesParams{}
	for range maxPages {
		list, err := ask(ctx, a, "resources/list", a.session.ListResources, params)
		if err != nil {
			return nil, err
		} else if len(files)+len(list.Resources) > maxTexts {
			return nil, errTooMany
		}
		for _, resource := range list.Resources {
			if resource == nil || resource.URI == manifestURI || strings.HasPrefix(resource.URI, statusPrefix) {
				continue
			}
			uri, err := url.Parse(resource.URI)
			if err != nil || uri.Scheme != "skill" {
				c.expect(false, "the hash does not cover the resource %s", resource.URI)
				continue
			}
			text, err := a.resource(ctx, resource.URI)
			if err != nil {
				return nil, err
			}
			byTool, err := a.text(ctx, "game_skill", object{"name": uri.Host, "path": strings.TrimPrefix(uri.Path, "/")}, "offset")
			if err != nil {
				return nil, err
			}
			c.expect(byTool == text, "game_skill and resources/read give different texts for %s", resource.URI)
			files[uri.Host+uri.Path] = text
		}
		if params = (&mcp.ListResourcesParams{Cursor: list.NextCursor}); list.NextCursor == "" {
			return files, nil
		}
	}
	return nil, errEndless
}

func (a *audit) readTopics(ctx context.Context, c *check) (_ map[string]string, err error) {
	var names []string
	for _, line := range a.briefing.Topics {
		names = append(names, line.Name)
	}
	topics := map[string]string{}
	for i := 0; i < len(names); i++ {
		if len(names) > maxTexts {
			return nil, errTooMany
		}
		name := names[i]
		if topics[name], err = a.readTopic(ctx, name); err != nil {
			return nil, err
		}
		if slices.Contains(families, name) {
			for _, entry := range indexEntry.FindAllStringSubmatch(topics[name], -1) {
				names = append(names, entry[1])
			}
			a.tell(fmt.Sprintf("reading %d topics", len(names)))
		}
	}
	if topics["types"] == "" {
		return nil, errors.New("the briefing has no topic types")
	}
	for _, role := range a.manifest.Roles.Values {
		name := "types/" + role
		c.expect(isPartOf(topics[name], topics["types"]), "the topic %s has text that the topic types does not", name)
		topics[name] = ""
	}
	return topics, nil
}

// isPartOf reports whether declarations are some of the whole's lines. The union of intents may have fewer members.
func isPartOf(part, whole string) bool {
	pieces := func(line string) []string {
		if members, ok := strings.CutPrefix(line, "export type Intent = "); ok {
			return strings.Split(strings.TrimSuffix(members, ";\n"), " | ")
		}
		return []string{line}
	}
	known := map[string]bool{"never": true}
	for line := range strings.Lines(whole) {
		for _, piece := range pieces(line) {
			known[piece] = true
		}
	}
	for line := range strings.Lines(part) {
		if slices.ContainsFunc(pieces(line), func(piece string) bool { return !known[piece] }) {
			return false
		}
	}
	return true
}

// compareBriefing checks the texts that the briefing repeats from what the hash covers.
func (a *audit) compareBriefing(c *check, files map[string]string) {
	m, b := a.manifest, a.briefing
	c.expect(b.Game.Title == m.Title && strings.HasPrefix(m.Doc, b.Game.Doc), "the briefing's title or doc is not the manifest's")
	for _, skill := range b.Skills {
		studios := slices.ContainsFunc(m.Skills, func(s manifest.Skill) bool { return s.Name == skill.Name && s.Description == skill.Description })
		c.expect(studios || strings.Contains(files[skill.Name+"/SKILL.md"], strconv.Quote(skill.Description)),
			"the briefing describes the skill %s otherwise than the skill does", skill.Name)
	}
}
