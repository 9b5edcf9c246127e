package card_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/audit/card"
)

var hash, otherHash = strings.Repeat("a", 64), strings.Repeat("b", 64)

func sample(edit func(*card.Card)) *card.Card {
	c := &card.Card{
		Format: card.Format, Verdict: card.Passed, AuditedAt: time.Unix(1e9, 0), SurfaceHash: hash, RecomputedHash: hash,
		Checks: []card.Check{{ID: "roles", Status: card.Passed, Tried: 1}, {ID: "report", Status: card.NotChecked, Note: "none came"}},
	}
	edit(c)
	return c
}

func TestTheVerdictIsWorkedOutAgain(t *testing.T) {
	for _, try := range []struct {
		want card.Status
		edit func(*card.Card)
	}{
		{card.Passed, func(c *card.Card) { c.Verdict = "anything" }},
		{card.Failed, func(c *card.Card) { c.Checks[0].Status = card.Failed }},
		{card.Failed, func(c *card.Card) { c.RecomputedHash = otherHash }},
		{card.Failed, func(c *card.Card) { c.ExpectedHash = otherHash }},
		{card.Incomplete, func(c *card.Card) { c.RecomputedHash = "" }},
		{card.Incomplete, func(c *card.Card) { c.Stopped = "HTTP 502" }},
	} {
		read, err := card.Parse(sample(try.edit).JSON())
		require.NoError(t, err)
		assert.Equal(t, try.want, read.Verdict)
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	for says, edit := range map[string]func(*card.Card){
		"in the format":   func(c *card.Card) { c.Format = "other" },
		"larger than":     func(c *card.Card) { c.Title = strings.Repeat("x", card.MaxBytes) },
		"hex digits":      func(c *card.Card) { c.SurfaceHash = "<b>" },
		"auditedAt":       func(c *card.Card) { c.AuditedAt = time.Time{} },
		"1 to 100 checks": func(c *card.Card) { c.Checks = nil },
		"1000 items":      func(c *card.Card) { c.Modes = make([]string, 1001) },
		"status must be":  func(c *card.Card) { c.Checks[0].Status = "fine" },
		"does not follow": func(c *card.Card) { c.Checks[0].Tried = 0 },
	} {
		_, err := card.Parse(sample(edit).JSON())
		assert.ErrorContains(t, err, says)
	}
	_, err := card.Parse(sample(func(*card.Card) {}).Markdown())
	assert.ErrorContains(t, err, "the .json file")
}

func TestServedTextStaysTextInMarkdown(t *testing.T) {
	const marked = "<img src=x> [a](https://x.test) | `b` &lt;\n# c\x1b[2J\u202e"
	const want = `\<img src=x\> \[a\](https\://x.test) \| ` + "\\`b\\`" + ` \&lt; \# c \[2J `
	text := string(sample(func(c *card.Card) {
		c.Title, c.Version, c.URL, c.Role, c.Stopped, c.FreeText = marked, marked, marked, marked, marked, []string{marked}
		c.Checks[0], c.Checks[1].Note = card.Check{Status: card.Failed, Failures: []string{marked}}, marked
	}).Markdown())
	assert.Equal(t, 8, strings.Count(text, want), text)
	assert.Equal(t, 8, strings.Count(text, "img"))
}

func FuzzParse(f *testing.F) {
	f.Add(sample(func(*card.Card) {}).JSON())
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := card.Parse(data); err == nil {
			require.NotRegexp(t, `[^\\]<|\x1b`, string(c.Markdown()))
		}
	})
}
