package agentapi

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/surface"
)

// briefing has what matters first, since some clients cut a result short.
type briefing struct {
	ControlPlane int              `json:"controlPlane"`
	Phase        string           `json:"phase"`
	Seat         *matches.SeatID  `json:"seat"`
	YourRoles    []string         `json:"yourRoles"`
	Scopes       []string         `json:"scopes"`
	Mandate      settings.Mandate `json:"mandate"`
	Instruction  string           `json:"instruction,omitzero"`
	Game         struct {
		ID       string `json:"id"`
		Title    string `json:"title"`
		Version  string `json:"version"`
		TickRate int    `json:"tickRate"`
		Doc      string `json:"doc"`
	} `json:"game"`
	Teams   []string            `json:"teams"`
	Roles   []string            `json:"roles"`
	Intents []string            `json:"intents"`
	Topics  []surface.TopicLine `json:"topics"`
	Skills  []skillLine         `json:"skills"`
	// Shortened names the members that were cut to fit. Topics and the reference skill have them whole.
	Shortened   []string `json:"shortened,omitempty"`
	SurfaceHash string   `json:"surfaceHash"`
}

type skillLine struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Files       []string `json:"files"`
}

// maxListedFiles keeps the reference skill of a large game from filling the briefing. Its SKILL.md lists them all.
const maxListedFiles = 12

func (c *call) briefing() (any, error) {
	topic, page := c.args.text("topic"), max(1, int(c.args.integer("page", 1)))
	if topic == "" && page > 1 {
		c.args.fail("page", "given with a topic")
	}
	if c.args.err != nil {
		return nil, c.args.err
	}
	if topic != "" {
		return c.topic(topic, int64(page))
	}
	c.touch()
	m := c.surface.Manifest
	b := briefing{
		ControlPlane: 1, Phase: phaseLobby, YourRoles: c.agent.Roles, Teams: m.Teams.Values, Roles: m.Roles.Values,
		Topics: c.surface.Topics(), SurfaceHash: c.surface.Hash,
	}
	b.Game.ID, b.Game.Title, b.Game.Version, b.Game.TickRate, b.Game.Doc = m.ID, m.Title, m.Version, m.TickRate, m.Doc
	if seat := c.agent.Open(c.role); seat != nil {
		b.Seat = &seat.Seat
	}
	if slices.ContainsFunc(c.agent.Seats, c.playing) {
		b.Phase = phaseMatch
	}
	if c.role == "" {
		b.Instruction = "You hold several roles: pass role to every tool, and call game_briefing once for each."
	}
	own, err := c.settings()
	if err != nil {
		return nil, err
	}
	b.Scopes, b.Mandate = own.GetScopes().GetGranted(), settings.Show(own)
	for _, intent := range m.Intents {
		if intent.Allows(c.role) || c.role == "" && slices.ContainsFunc(c.agent.Roles, intent.Allows) {
			b.Intents = append(b.Intents, intent.Kind)
		}
	}
	for _, skill := range c.surface.Skills {
		line := skillLine{Name: skill.Name, Description: skill.Description}
		for _, file := range skill.Files[:min(len(skill.Files), maxListedFiles)] {
			line.Files = append(line.Files, file.Path)
		}
		b.Skills = append(b.Skills, line)
	}
	b.shorten()
	return b, nil
}

// shorten halves the largest part until the briefing fits one result.
func (b *briefing) shorten() {
	type part struct {
		name  string
		value any
		halve func()
	}
	parts := []part{
		{"intents", &b.Intents, halver(&b.Intents)},
		{"skills", &b.Skills, halver(&b.Skills)},
		{"teams", &b.Teams, halver(&b.Teams)},
		{"roles", &b.Roles, halver(&b.Roles)},
		{"yourRoles", &b.YourRoles, halver(&b.YourRoles)},
		{"game.doc", &b.Game.Doc, func() { runes := []rune(b.Game.Doc); b.Game.Doc = string(runes[:len(runes)/2]) }},
	}
	// What is not among the parts always fits, so this ends.
	for encodedLength(b) > maxResultChars {
		largest := slices.MaxFunc(parts, func(x, y part) int { return cmp.Compare(encodedLength(x.value), encodedLength(y.value)) })
		largest.halve()
		if !slices.Contains(b.Shortened, largest.name) {
			b.Shortened = append(b.Shortened, largest.name)
		}
	}
}

func halver[T any](list *[]T) func() { return func() { *list = (*list)[:len(*list)/2] } }

func encodedLength(value any) int {
	data, _ := json.Marshal(value) // toolResult reports what cannot be encoded
	return utf8.RuneCount(data)
}
