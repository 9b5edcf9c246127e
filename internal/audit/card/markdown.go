package card

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// escaper leaves no markup, tag, entity or bare link in a text that does not begin a line.
var escaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "|", `\|`, "&", `\&`,
	"~", `\~`, "$", `\$`, "#", `\#`, "@", `\@`, "://", `\://`, "www.", `www\.`,
)

func escape(text string) string { return escaper.Replace(Plain(text)) }

// Listed joins a card's list into a line.
func Listed(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }

// Summary is the verdict and the counts, in a line.
func (c *Card) Summary() string {
	return fmt.Sprintf("%s: %d passed, %d failed, %d not checked", c.Verdict, len(c.With(Passed)), len(c.With(Failed)), len(c.With(NotChecked)))
}

// Markdown is the card for a reader.
func (c *Card) Markdown() []byte {
	var b []byte
	// Every string that is put in is escaped here, so none can be forgotten.
	line := func(format string, args ...any) {
		for i, arg := range args {
			if text, ok := arg.(string); ok {
				args[i] = escape(text)
			}
		}
		b = fmt.Appendf(b, format+"\n", args...)
	}
	line("# Safety Card: %s\n\n**Audit %s.**\n", c.Title, c.Summary())
	if c.Stopped != "" {
		line("It stopped early: %s.\n", c.Stopped)
	}
	line("| | |\n|---|---|")
	line("| Game | %s, version %s |\n| URL | %s |", c.Game, c.Version, c.URL)
	line("| Audited | %s |\n| surfaceHash | %s |", c.AuditedAt.UTC().Format(time.RFC3339), c.SurfaceHash)
	line("| Recomputed from what was served | %s |", cmp.Or(c.RecomputedHash, "no"))
	if c.ExpectedHash != "" {
		line("| Expected | %s |", c.ExpectedHash)
	}
	line("| Modes | %s |\n| Scopes | %s |", Listed(c.Modes), Listed(c.Scopes))
	line("| The audit's token | role %s; scopes: %s |", c.Role, Listed(c.HeldScopes))

	for _, check := range c.With(Failed) {
		line("\n## Failed: %s\n\nClaim: %s. It failed %d of %d tries.\n", check.ID, check.Claim, check.Failed, check.Tried)
		for _, failure := range check.Failures {
			line("- Seen: %s", failure)
		}
	}
	line("\n## Passed\n\n| Check | Claim | Tries |\n|---|---|--:|")
	for _, check := range c.With(Passed) {
		line("| %s | %s | %d |", check.ID, strings.TrimSuffix(check.Claim+"; "+check.Note, "; "), check.Tried)
	}
	line("\n## Not checked\n\n| Check | Claim | Why not |\n|---|---|---|")
	for _, check := range c.With(NotChecked) {
		line("| %s | %s | %s |", check.ID, check.Claim, check.Note)
	}
	line("\nNo audit checks:\n")
	for _, what := range c.Beyond {
		line("- %s", what)
	}
	line("\n## Free text\n")
	if len(c.FreeText) == 0 {
		line("No field that an agent reads accepts a sentence.")
		return b
	}
	line("An agent reads these fields, and they accept a sentence. To go live, the studio attests that none holds another player's text.\n")
	for _, path := range c.FreeText {
		line("- %s", path)
	}
	return b
}
