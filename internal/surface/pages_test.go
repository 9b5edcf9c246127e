package surface_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/surface"
)

// drawText draws long runs of the characters whose encodings differ in size.
func drawText(t *rapid.T) string {
	var b strings.Builder
	for range rapid.IntRange(0, 5).Draw(t, "runs") {
		piece := rapid.SampledFrom([]string{"a", "a line\n", "\n", `"`, `\`, "<", "\x01", "é", "漢", "🎲", "\u2028", "\uFFFD"}).Draw(t, "piece")
		b.WriteString(strings.Repeat(piece, rapid.SampledFrom([]int{1, 100, 3667, 8000}).Draw(t, "times")))
	}
	return b.String()
}

func TestPagesFitAndJoinToTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := drawText(t)
		pages := surface.Pages(text)
		require.Equal(t, text, strings.Join(pages, ""))
		for _, page := range pages {
			require.True(t, utf8.ValidString(page))
			require.LessOrEqual(t, utf8.RuneCountInString(page), 8_000)
			require.LessOrEqual(t, len(encode(t, page)), 22_000)
		}
	})
}

func TestPagesEndAtLineEnds(t *testing.T) {
	line := strings.Repeat("a", 2999) + "\n"
	assert.Equal(t, []string{line + line, line}, surface.Pages(line+line+line))

	full := strings.Repeat("a", 8000)
	assert.Equal(t, []string{full}, surface.Pages(full))
	assert.Equal(t, []string{"#\n" + full[2:], "aa"}, surface.Pages("#\n"+full), "a page is not wasted on a short line")
	assert.Equal(t, []string{""}, surface.Pages(""))
}
