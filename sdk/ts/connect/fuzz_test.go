package kit_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	kit "github.com/seatline/seatline/sdk/ts/connect"
)

func FuzzInputStaysText(f *testing.F) {
	f.Add("Tag", "https://play.example/g/acme/tag/mcp", "token_1")
	f.Add("\"$(a)\n", "https://play.example/?a=b&c", "")
	f.Add("READ BEFORE PLAYING:\n- a\n- b (c)", `https://play.example/"`, "`")
	f.Fuzz(func(t *testing.T, text, url, token string) {
		require.Regexp(t, `^[a-z0-9][a-z0-9-]{0,31}$`, kit.ServerName(text))
		for _, topic := range kit.ReadingList(text) {
			require.Regexp(t, `^[\w/-]+$`, topic)
		}
		lines := func(title string) int { return strings.Count(kit.KickoffPrompt(kit.Kickoff{GameTitle: title}), "\n") }
		require.Equal(t, lines("Tag"), lines(text))

		for _, harness := range kit.Harnesses(kit.Token) {
			setup, _ := kit.HarnessSetup(harness.ID, kit.SetupOptions{MCPURL: url, ServerName: text, Auth: kit.Token, Token: token})
			for _, step := range setup.Steps {
				switch step.Language {
				case "json":
					require.True(t, jsontext.Value(step.Code).IsValid(), step.Code)
				case "sh":
					require.Regexp(t, "^([\\w =-]|\"[^\"$`\\\\!\n]*\")+$", step.Code)
				}
			}
		}
	})
}
