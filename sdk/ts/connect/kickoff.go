package kit

import (
	"fmt"
	"slices"
	"strings"
)

// Kickoff is what the kickoff prompt is made from. All but the title may be left out.
type Kickoff struct {
	GameTitle string `json:"gameTitle"`
	// Roles are those that the commander plays.
	Roles []Role `json:"roles"`
	// Skills are the names of the studio's own skills.
	Skills  []string `json:"skills"`
	Mandate Mandate  `json:"mandate"`
}

// Role is a role's name and its doc in the manifest.
type Role struct {
	Role string `json:"role"`
	Doc  string `json:"doc"`
}

// Mandate has its directive and limits as JSON text.
type Mandate struct {
	Autonomy  string `json:"autonomy"`
	Directive string `json:"directive"`
	Limits    string `json:"limits"`
}

// KickoffPrompt is the first message, which the player pastes into their harness: signing in starts no model.
func KickoffPrompt(k Kickoff) string {
	t := texts.Kickoff
	var steps []string
	if len(k.Roles) == 0 {
		steps = append(steps, t.Briefing)
	}
	for _, role := range k.Roles {
		name := oneLine(role.Role)
		steps = append(steps, fill(t.Role, "{role}", name))
		if topics := ReadingList(role.Doc); len(topics) > 0 {
			steps = append(steps, fill(t.Topics, "{role}", name, "{topics}", strings.Join(topics, ", ")))
		}
	}
	steps = append(steps, t.CommanderSkill)
	if len(k.Skills) == 0 {
		steps = append(steps, t.AnySkill)
	}
	for _, skill := range k.Skills {
		steps = append(steps, fill(t.Skill, "{skill}", oneLine(skill)))
	}

	lines := []string{fill(t.Opening, "{title}", oneLine(k.GameTitle)), ""}
	for i, step := range append(steps, t.Play) {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, step))
	}
	lines = append(lines, "", t.Mandate)
	if sentence, ok := t.Autonomy[k.Mandate.Autonomy]; ok {
		lines = append(lines, sentence)
	}
	for _, part := range [][2]string{{t.Directive, k.Mandate.Directive}, {t.Limits, k.Mandate.Limits}} {
		if value := oneLine(part[1]); value != "" && value != "{}" {
			lines = append(lines, fill(part[0], "{json}", value))
		}
	}
	return strings.Join(lines, "\n")
}

// ReadingList is the topics that a role's doc names after READ BEFORE PLAYING, on one line or as bullets.
func ReadingList(doc string) []string {
	var topics []string
	for _, list := range texts.Patterns.ReadingList.FindAllStringSubmatch(doc, -1) {
		for _, item := range texts.Patterns.Topic.FindAllStringSubmatch(texts.Patterns.Aside.ReplaceAllString(list[1], ""), -1) {
			if !slices.Contains(topics, item[1]) {
				topics = append(topics, item[1])
			}
		}
	}
	return topics
}

// oneLine keeps a value from adding a line of its own, or hiding text from the player who pastes it.
func oneLine(text string) string {
	return strings.Trim(texts.Patterns.Invisible.ReplaceAllString(text, " "), " ")
}
