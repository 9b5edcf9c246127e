package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/audit/card"
)

func TestTheCardsJSONGoesBesideItsMarkdown(t *testing.T) {
	dir := t.TempDir()
	for out, want := range map[string][2]string{"a.md": {"a.md", "a.json"}, "a.json": {"a.md", "a.json"}, "CARD": {"CARD", "CARD.json"}} {
		markdown, data, err := cardPaths(filepath.Join(dir, out))
		require.NoError(t, err)
		assert.Equal(t, want, [2]string{filepath.Base(markdown), filepath.Base(data)})
		assert.NoFileExists(t, markdown, "an audit that cannot start leaves nothing")
	}
	_, _, err := cardPaths(filepath.Join(dir, "absent", "a.md"))
	require.ErrorContains(t, err, "--out")
}

func TestAnAuditThatDidNotPassWritesItsCardAndFails(t *testing.T) {
	hash := strings.Repeat("a", 64)
	for says, edit := range map[string]func(*card.Card){
		"":           func(*card.Card) {},
		"failed":     func(c *card.Card) { c.Checks[0].Status, c.Checks[0].Failures = card.Failed, []string{"\x1b[2J"} },
		"the audit":  func(c *card.Card) { c.ExpectedHash = strings.Repeat("b", 64) },
		"incomplete": func(c *card.Card) { c.RecomputedHash = "" },
	} {
		result := &card.Card{Format: card.Format, AuditedAt: time.Now(), SurfaceHash: hash, RecomputedHash: hash, Checks: []card.Check{{ID: "roles", Status: card.Passed, Tried: 1}}}
		edit(result)
		result.Judge()
		markdown, data, err := cardPaths(filepath.Join(t.TempDir(), "card.md"))
		require.NoError(t, err)
		var out strings.Builder
		if err := deliverCard(&out, result, markdown, data); says == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, says)
		}
		assert.NotContains(t, out.String(), "\x1b")
		assert.FileExists(t, markdown)
		written, err := os.ReadFile(data)
		require.NoError(t, err)
		assert.Equal(t, result.JSON(), written)
	}
}
