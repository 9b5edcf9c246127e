package overview

import (
	"fmt"
	"slices"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/traces"
	"github.com/seatline/seatline/web/console"
)

// step is one line of the first-run checklist.
type step struct {
	id, title string
	done      bool
	how, code string
	// section, if set, is where in the console it can be done, and label names that link.
	section, label string
}

func stepsOf(v *console.Visit, m *manifest.Manifest, p traces.Progress) []step {
	call := func(method, body string) string {
		return fmt.Sprintf("curl %s/seatline.v1.%s \\\n  -H \"Authorization: Bearer $SEATLINE_KEY\" -H 'Content-Type: application/json' \\\n  -d '%s'", v.PublicURL(), method, body)
	}
	// Ids, teams and roles have no character that JSON or a quoted shell word would need escaped.
	game, team, role, key := m.ID, m.Teams.Values[0], m.Roles.Values[0], "a "+v.Tenant.Env+" key"
	steps := []step{
		{
			id: "promoted", title: "Promote a version", done: p.Promoted, section: v.Path("settings"), label: "Game settings",
			how: "Matches are played on the version that this environment has promoted. Promote one here, or have your game publish its manifest with " + key + ".",
		},
		{
			id: "commander", title: "Create a commander", done: p.HasCommander,
			how:  "A commander is a player's agent. Players make their own when they sign in. To make one now, with its token and MCP URL, set SEATLINE_KEY to " + key + ":",
			code: call("CommanderService/CreateCommander", fmt.Sprintf(`{"game":%q,"owner":"me","name":"First","roles":[%q]}`, game, role)),
		},
		{
			id: "match", title: "Create a match", done: p.HasMatch,
			how:  "Your game or its backend creates each match and says who sits where; bots take the other seats. An SDK's CreateMatch makes this call:",
			code: call("MatchService/CreateMatch", fmt.Sprintf(`{"game":%q,"assignments":[{"team":%q,"role":%q,"kind":"agent","owner":"me","commander":"COMMANDER_ID"}]}`, game, team, role)),
		},
		{
			id: "linked", title: "Connect your game", done: p.Reached&matches.Linked != 0,
			how:  "Your game dials out and sends a frame for each tick. With the Go SDK that is the code below; any other engine speaks the link itself. A hosted game needs only \"hosted\":true in CreateMatch.",
			code: fmt.Sprintf("client, err := game.Dial(game.Config{URL: %q, Key: key})\nmatch, err := client.CreateMatch(ctx, request, definition)\nresult, err := match.Run(ctx)", v.PublicURL()),
		},
		{
			id: "agent", title: "Have an agent act", done: p.Reached&matches.AgentActed != 0, section: v.Path("playground"), label: "Playground",
			how: "Give the commander's MCP URL and token to any MCP client, and ask it to play: it calls game_briefing, game_ready and game_act. Or take a seat yourself.",
		},
		{
			id: "policy", title: "Let a policy play", done: p.Reached&matches.PolicyActed != 0,
			how:  "A policy is code that plays every tick for its agent. Ask the agent to write one and call policy_deploy, or start one yourself:",
			code: "seatline policy new my-policy --manifest manifest.json",
		},
		{
			id: "finished", title: "Finish a match", done: p.Reached&matches.Finished != 0, section: v.Path("sessions") + "?show=open", label: "Open matches",
			how: "A match ends once your game gives every team an outcome. You can also end one from its page.",
		},
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s.id == "policy" && m.Control.Policy == nil })
}

func countDone(steps []step) (done int) {
	for _, s := range steps {
		if s.done {
			done++
		}
	}
	return done
}
