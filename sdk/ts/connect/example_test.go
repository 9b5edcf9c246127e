package kit_test

import (
	"fmt"

	kit "github.com/seatline/seatline/sdk/ts/connect"
)

func ExampleHarnessSetup() {
	setup, err := kit.HarnessSetup("claude-code", kit.SetupOptions{MCPURL: "https://play.example/g/acme/tag/mcp", ServerName: "Tag: You're It!"})
	fmt.Println(setup.Steps[0].Code, err)
	// Output: claude mcp add --transport http tag-you-re-it "https://play.example/g/acme/tag/mcp" <nil>
}

func ExamplePresets() {
	supported := []string{"act", "policy"}
	for _, preset := range kit.Presets(supported) {
		fmt.Println(preset.Label, preset.Scopes, preset.Autonomy)
	}
	fmt.Println(kit.PresetFor(supported, []string{"policy"}, "supervised").Label, kit.PresetFor(supported, []string{"act"}, "").Label)
	// Output:
	// Autonomous [act policy] autonomous
	// Policy author [policy] autonomous
	// Advisor [policy] supervised
	// Advisor Custom
}

func ExampleKickoffPrompt() {
	fmt.Println(kit.KickoffPrompt(kit.Kickoff{
		GameTitle: "Tag",
		Roles:     []kit.Role{{Role: "player", Doc: "Run. READ BEFORE PLAYING: rules, intent/move and map. Have fun, always."}},
		Skills:    []string{"tag-tactics"},
		Mandate:   kit.Mandate{Autonomy: "supervised", Directive: `{"stance":"evade"}`},
	}))
	// Output:
	// Play "Tag" for me, through its MCP tools.
	//
	// 1. Call game_briefing with role "player", then again with topic "role/player".
	// 2. For player, also read these topics with game_briefing: rules, intent/move, map.
	// 3. Read playerthree-commander/SKILL.md with game_skill (name "playerthree-commander", path "SKILL.md").
	// 4. Read the game's strategy in the same way: tag-tactics/SKILL.md.
	// 5. Call game_ready, then play, calling game_wait between decisions. Keep going until the match has ended.
	//
	// Follow the mandate in the briefing. I may change it while you play.
	// Each deploy, rollback and publication waits for my approval.
	// Your objective for now: {"stance":"evade"}
}
