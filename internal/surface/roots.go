package surface

import (
	"slices"

	"github.com/seatline/seatline/internal/manifest"
)

// root is a top-level schema of a manifest, with its name in each derived form.
type root struct {
	node   *manifest.Node
	goName string
	tsName string
	// topic is the <name> of schema/<name>. It is empty for a schema whose values no agent gets.
	topic string
	about string
}

// vocabulary lists the enums that name a game's sides, roles, codes, bots and sections.
func vocabulary(m *manifest.Manifest) []root {
	list := []root{
		{m.Teams, "Team", "Team", "", "a side of the game"},
		{m.Roles, "Role", "Role", "", "a part to play on a team"},
		{m.Errors, "ErrorCode", "GameErrorCode", "", "a reason for which the game rejects an intent"},
		{m.Opponents, "Opponent", "Opponent", "", "a tier of built-in bot, from the weakest"},
	}
	if m.ObservationScope != nil {
		list = append(list, root{m.ObservationScope.Sections, "Section", "Section", "", "a part of the observation that a seat can see in full"})
	}
	return list
}

// documents lists the declared schemas of the values that pass between a game and the service.
func documents(m *manifest.Manifest) []root {
	return slices.DeleteFunc([]root{
		{m.Observation, "Observation", "Observation", "observation", "what one seat sees"},
		{m.MatchData, "MatchData", "MatchData", "match-data", "a seat's constants for one match"},
		{m.Event, "Event", "GameEvent", "event", "something that a seat saw happen"},
		{m.Report, "Report", "Report", "report", "a side's closing report"},
		{m.Directive, "Directive", "Directive", "directive", "the objective that an owner sets"},
		{m.Limits, "Limits", "Limits", "limits", "the house rules that an owner sets"},
		{m.Lobby, "Lobby", "Lobby", "", "the summary of a match before it starts"},
		{m.View, "View", "View", "", "what a side's humans see"},
		{m.Observer, "Observer", "Observer", "", "what an all-seeing spectator sees"},
		{m.MatchOptions, "MatchOptions", "MatchOptions", "", "the options of a match"},
	}, func(r root) bool { return r.node == nil })
}
