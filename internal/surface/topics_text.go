package surface

import (
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

func (g *game) roleText(role string) string {
	kinds := make([]string, len(g.intentsOf[role]))
	for i, in := range g.intentsOf[role] {
		kinds[i] = in.Kind
	}
	intents, sections := "This role has no intents.", ""
	if len(kinds) > 0 {
		intents = "Its intents (topic intent/<kind>): " + strings.Join(kinds, ", ") + "."
	}
	if scope := g.ObservationScope; scope != nil && len(scope.Defaults[role]) > 0 {
		sections = "Sections that it always sees in full: " + strings.Join(scope.Defaults[role], ", ") + "."
	}
	return paragraphs("# Role "+role, g.RoleDocs[role], intents, sections)
}

func (g *game) intentsLead() string {
	return paragraphs(
		`An intent is one object, {"kind":…} with its params beside the kind. A param marked ? may be left out; no other field, and no null, is accepted.`,
		join(" ", `An ack with code "game" has one of these in gameCode: `+strings.Join(g.Errors.Values, ", ")+".", oneLine(g.Errors.Doc)),
	)
}

func intentText(in manifest.Intent) string {
	return paragraphs("## Intent "+in.Kind, in.Doc, "Roles: "+strings.Join(in.Roles, ", ")+".", outlineFields(in.Params, "It has no params."))
}

func (g *game) signalsText() string {
	parts := []string{g.render("signals.md")}
	for _, kind := range g.Signals.Kinds {
		parts = append(parts, "## Signal "+kind.Kind, kind.Doc, "Sent by: "+strings.Join(kind.Roles, ", ")+".", outlineFields(kind.Params, "It has no params."))
	}
	return paragraphs(parts...)
}

func (g *game) observationText() string {
	return paragraphs("# Observation", outline(g.Observation), g.sectionsText())
}

func (g *game) sectionsText() string {
	scope := g.ObservationScope
	if scope == nil {
		return ""
	}
	return paragraphs("## Sections", scope.Sections.Doc,
		"You see your role's sections in full (topic role/<role>) and the game's summary of the others. "+
			"`detail` of game_observe adds sections, or \"all\"; it never shows what fog hides.",
		"Sections: "+strings.Join(scope.Sections.Values, ", ")+".")
}

func (g *game) mandateText() string {
	limits := ""
	if g.Limits != nil {
		limits = paragraphs("## limits", "House rules. The game rejects an intent that breaks one.", outline(g.Limits))
	}
	return paragraphs("# Mandate", "Your owner sets it, and game_briefing shows it. Skill "+ownerSkill+" says how to follow it.",
		"## directive", outline(g.Directive), limits, "## whenAbsent", g.render("absent.md"))
}
