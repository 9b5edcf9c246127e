package surface

import (
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

// TopicLine is a topic's line in the briefing.
type TopicLine struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

// Topics returns the briefing's lines. Every name can be read. A name with a placeholder, such as
// intent/<kind>, stands for many topics, and its text lists them.
func (s *Surface) Topics() []TopicLine { return slices.Clone(s.catalog.lines) }

// Topic returns a topic's whole text; see Pages.
func (s *Surface) Topic(name string) (text string, ok bool) {
	c := s.catalog
	if role, isTypes := strings.CutPrefix(name, "types/"); isTypes && c.game.Roles.Has(role) {
		return c.types.render(c.game.intentsOf[role]), true
	}
	text, ok = c.texts[name]
	return text, ok
}

type topic struct {
	TopicLine
	family *family // nil for a topic that always has its own line
	text   string
}

// catalog holds the topics in the briefing's order, which is the order to read them in.
type catalog struct {
	topics []topic
	texts  map[string]string
	lines  []TopicLine

	// types/<role> is joined on demand: to keep each would cost roles times the manifest's size.
	game  *game
	types *tsModule
}

func newCatalog(g *game) *catalog {
	docs := slices.DeleteFunc(documents(g.Manifest), func(r root) bool { return r.topic == "" })
	c := &catalog{texts: map[string]string{}, game: g, types: newTSModule(g.Manifest, docs)}

	for _, role := range g.Roles.Values {
		c.add(roleFamily, "role/"+role, summary(g.RoleDocs[role], "How to play this role."), g.roleText(role))
	}
	for _, t := range g.Topics {
		c.add(studioFamily, t.Name, t.Summary, t.Text)
	}
	c.addIntents(g)
	c.addObservation(g)
	if g.MatchData != nil {
		c.add(nil, "match-data", "Your seat's constants for this match.",
			paragraphs("# Match data", "Sent once a match, and not repeated in observations.", outline(g.MatchData)))
	}
	c.add(nil, "events", "The events that game_wait returns and can wait for.",
		paragraphs("# Events", "game_wait returns the events that your seat saw. Its `until` takes their kinds.", outline(g.Event)))
	c.add(nil, "report", "Your side's closing report.",
		paragraphs("# Report", "The last game_wait of a match carries it.", outline(g.Report)))
	c.add(nil, "mandate", "What your owner's directive and limits mean.", g.mandateText())
	c.add(nil, "modes", "The ways to act in this game, and their limits.", g.render("modes.md"))
	if g.Signals != nil {
		c.add(nil, "signals", "How teammates ask each other for help.", g.signalsText())
	}
	if len(g.Starters) > 0 {
		c.add(nil, "starters", "Ready policies that deploy in one call.", g.render("starters.md"))
	}
	c.addDeclarations(g, docs)

	c.list()
	return c
}

func (c *catalog) add(f *family, name, summary, text string) {
	c.topics = append(c.topics, topic{TopicLine{name, summary}, f, text})
	c.texts[name] = text
}

func (c *catalog) addIntents(g *game) {
	texts, lines := make([]string, len(g.Intents)), make([]string, len(g.Intents))
	for i, in := range g.Intents {
		texts[i] = intentText(in)
		lines[i] = "- " + join(": ", in.Kind, gist(in.Doc, maxSummary))
	}
	c.add(nil, "intents", "Every kind of intent, and the game's rejection codes.", wholeOrIndex(
		paragraphs("# Intents", g.intentsLead(), paragraphs(texts...)),
		paragraphs("# Intents", g.intentsLead(), "Topic intent/<kind> has each one's params and roles.", strings.Join(lines, "\n")),
	))
	for i, in := range g.Intents {
		c.add(intentFamily, "intent/"+in.Kind, summary(in.Doc, "Its params and roles."), texts[i])
	}
}

func (c *catalog) addObservation(g *game) {
	var index strings.Builder
	for _, f := range g.Observation.Fields {
		index.WriteString("- " + fieldLabel(f) + ": " + join(". ", clip(typeInWords(f.Node), maxSummary), gist(docOf(f.Node), maxSummary)) + "\n")
	}
	c.add(nil, "observation", "What your seat sees.", wholeOrIndex(
		g.observationText(),
		paragraphs("# Observation", g.Observation.Doc, "Topic observation/<field> has each field in full.", index.String(), g.sectionsText()),
	))
	for _, f := range g.Observation.Fields {
		c.add(fieldFamily, "observation/"+f.Name, summary(docOf(f.Node), "One field of the observation."),
			paragraphs("# Observation field "+f.Name, outlineFields([]manifest.Field{f}, "")))
	}
}

func (c *catalog) addDeclarations(g *game, docs []root) {
	c.add(nil, "types", "TypeScript declarations of all of the above.", c.types.render(g.Intents))
	for _, role := range g.Roles.Values {
		c.add(typesFamily, "types/"+role, "The declarations, with this role's intents only.", "")
	}
	c.add(schemaFamily, "schema/intent", "JSON Schema of an intent.", string(wording(verbatim).intents(g.Intents).document()))
	for _, r := range docs {
		c.add(schemaFamily, "schema/"+r.topic, "JSON Schema of "+r.about+".", string(JSONSchema(r.node)))
	}
}

const maxSummary = 100

func summary(doc, otherwise string) string {
	if s := gist(doc, maxSummary); s != "" {
		return s
	}
	return otherwise
}

// wholeOrIndex spares a small game a call for each part, and a large one the parts that it does not need.
func wholeOrIndex(whole, index string) string {
	if len(whole) <= maxPageChars {
		return whole
	}
	return index
}
