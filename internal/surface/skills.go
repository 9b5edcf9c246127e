package surface

import (
	"strconv"
	"strings"
)

// The built-in skills keep the names that existing agent prompts know.
const (
	commanderSkill = "playerthree-commander"
	inputsSkill    = "playerthree-inputs"
	ownerSkill     = "playerthree-owner"
	policySkill    = "playerthree-policy-author"
)

// Skill is a folder of text for an agent, with a SKILL.md to start from.
type Skill struct {
	Name, Description string
	Files             []File
}

// File is one file of a skill. Its Digest is "sha256:" and the hex digest of Text.
type File struct{ Path, Text, Digest string }

func newFile(path, text string) File { return File{path, text, "sha256:" + sum([]byte(text))} }

func newSkill(name, description, body string, more ...File) Skill {
	front := "---\nname: " + name + "\ndescription: " + strconv.Quote(description) + "\n---\n\n"
	return Skill{name, description, append([]File{newFile("SKILL.md", front+body)}, more...)}
}

func skills(g *game, c *catalog) []Skill {
	list := []Skill{
		newSkill(commanderSkill, "Read first: how to play a seat from the lobby to the end of the match.", g.render("commander.md")),
		newSkill(inputsSkill, "How to observe and send intents, and what to do about each ack and error.", g.render("inputs.md")),
		newSkill(ownerSkill, "What your owner decides: mandate, scopes, and what plays while you are away.", g.render("owner.md")),
	}
	if g.Policy != nil {
		list = append(list, authorSkill(g))
	}
	list = append(list, referenceSkill(g, c))
	for _, studio := range g.Skills {
		skill := Skill{Name: studio.Name, Description: studio.Description}
		for _, f := range studio.Files {
			skill.Files = append(skill.Files, newFile(f.Path, f.Text))
		}
		list = append(list, skill)
	}
	return list
}

// authorSkill keeps the loop in its SKILL.md. The rest is in files, which an agent that only tunes a starter never pays for.
func authorSkill(g *game) Skill {
	var files []File
	add := func(path string) { files = append(files, newFile(path, g.render("policy-"+path))) }
	if g.JS {
		add("script.md")
	}
	if g.WASM {
		add("wasm.md")
	}
	add("errors.md")
	add("library.md")
	return newSkill(policySkill, "How to deploy, improve and steer a program that plays at game speed.", g.render("policy-author.md"), files...)
}

// referenceSkill binds the generated topics into a few files, however many topics there are.
func referenceSkill(g *game, c *catalog) Skill {
	var files []File
	var index strings.Builder
	add := func(path, about, text string) {
		files = append(files, newFile(path, text))
		index.WriteString("- " + path + ": " + about + "\n")
	}
	bound := map[*family][]string{}
	for _, t := range c.topics {
		bound[t.family] = append(bound[t.family], t.text)
	}
	add("roles.md", "How to play each role.", paragraphs(bound[roleFamily]...))
	for _, t := range c.topics {
		switch {
		case t.family == schemaFamily:
			add(t.Name+".json", t.Summary, t.text)
		case t.family != nil:
		case t.Name == "intents":
			add("intents.md", t.Summary, paragraphs("# Intents", g.intentsLead(), paragraphs(bound[intentFamily]...)))
		case t.Name == "observation":
			add("observation.md", t.Summary, g.observationText())
		case t.Name == "types":
			add("types.d.ts", t.Summary, t.text)
		default:
			add(t.Name+".md", t.Summary, t.text)
		}
	}
	return newSkill(g.Reference, "The game's roles, intents, observation and types as files; the same facts as the briefing's topics.",
		paragraphs(g.render("reference.md"), index.String()), files...)
}
