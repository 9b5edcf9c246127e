package series

import (
	"regexp"
	"strings"
)

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// RunnerCommand is the line, for a POSIX shell, that takes an entrant's tasks. The provider is a guess from the model's name.
func RunnerCommand(url, token, model string) string {
	provider := "openai"
	if strings.HasPrefix(model, "claude") {
		provider = "anthropic"
	}
	return "SEATLINE_TOKEN=" + token + " seatline-agent run --series " + shellWord(url) + " --provider " + provider + " --model=" + shellWord(model)
}

func shellWord(text string) string {
	if shellSafe.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
