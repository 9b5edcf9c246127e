package kit

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// Auth is how a harness proves who it is.
type Auth string

// A harness signs in through the consent page, or is given a commander's token.
const (
	OAuth Auth = "oauth"
	Token Auth = "token"
)

// Harness is a program in which a player runs their AI.
type Harness struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Hosted ones connect from their maker's servers, and cannot reach a loopback address. Note says so.
	Hosted bool   `json:"hosted"`
	Note   string `json:"note"`
}

// Setup is what a player does to connect one harness.
type Setup struct {
	Harness string `json:"harness"`
	Auth    Auth   `json:"auth"`
	Channel bool   `json:"channel"`
	Steps   []Step `json:"steps"`
}

// Step is an instruction and, unless Code is empty, something to copy.
type Step struct {
	Text string `json:"text"`
	// Language is "sh", "json" or "text".
	Language string `json:"language"`
	Code     string `json:"code"`
}

// SetupOptions say what to connect to, and how.
type SetupOptions struct {
	MCPURL string `json:"mcpUrl"`
	// ServerName may be any text, such as the game's id or title. See ServerName.
	ServerName string `json:"serverName"`
	// Auth defaults to Token if there is one, and otherwise to OAuth.
	Auth Auth `json:"auth,omitzero"`
	// Token defaults to the placeholder YOUR_TOKEN.
	Token string `json:"token,omitzero"`
	// Channel lets the game wake Claude Code, through a local bridge.
	Channel bool `json:"channel,omitzero"`
}

// Harnesses are those that can connect in this way.
func Harnesses(auth Auth) []Harness {
	return slices.DeleteFunc(slices.Clone(texts.Harnesses), func(h Harness) bool { return find(h.ID, auth, false) < 0 })
}

// HarnessSetup fails for a way that the harness lacks, and for a URL or token that would need escaping.
func HarnessSetup(harness string, options SetupOptions) (Setup, error) {
	auth, token := OAuth, texts.TokenPlaceholder
	if options.Token != "" {
		auth, token = Token, options.Token
	}
	i := find(harness, cmp.Or(options.Auth, auth), options.Channel)
	switch {
	case i < 0:
		return Setup{}, errors.New("there is no set-up for this harness with this auth and channel")
	case !texts.Patterns.URL.MatchString(options.MCPURL):
		return Setup{}, errors.New("the MCP URL must be http(s), up to 1,000 letters, digits and ._~:/?&=%+[]-")
	case !texts.Patterns.Token.MatchString(token):
		return Setup{}, errors.New("the token must be up to 512 letters, digits and ._~+/=-")
	}
	setup := texts.Setups[i]
	setup.Steps = slices.Clone(setup.Steps)
	values := []string{"{name}", ServerName(options.ServerName), "{url}", options.MCPURL, "{token}", token}
	for i, step := range setup.Steps {
		setup.Steps[i] = Step{fill(step.Text, values...), step.Language, fill(step.Code, values...)}
	}
	return setup, nil
}

// ServerName makes a name that every harness takes: up to 32 lower-case letters, digits and inner hyphens.
func ServerName(text string) string {
	name := texts.Patterns.Name.FindString(texts.Patterns.NotInName.ReplaceAllString(text, "-"))
	return cmp.Or(strings.ToLower(name), texts.DefaultServerName)
}

func find(harness string, auth Auth, channel bool) int {
	return slices.IndexFunc(texts.Setups, func(s Setup) bool { return s.Harness == harness && s.Auth == auth && s.Channel == channel })
}
