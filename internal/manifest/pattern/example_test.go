package pattern_test

import (
	"math/rand/v2"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest/pattern"
)

func TestAnExampleMatchesAndIsWithinLongest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, _, err := pattern.Compile("^(?:"+drawPattern(t, 3)+")$", rapid.IntRange(0, 12).Draw(t, "maxLength"))
		if err != nil {
			return
		}
		text, ok := p.Example(rand.New(rand.NewPCG(1, 1)), rapid.IntRange(0, 14).Draw(t, "length"))
		_, satisfiable := p.Shortest()
		require.Equal(t, satisfiable, ok)
		characters, width := p.Longest()
		require.True(t, !ok || p.Match([]byte(text)), "%q", text)
		require.LessOrEqual(t, utf8.RuneCountInString(text), characters)
		require.LessOrEqual(t, len(text), characters*width)
	})
}

func TestAnExampleTakesTheBranchThatReachesItsLength(t *testing.T) {
	p := compile(t, `^(?:a|b{3}|c{5,6})$`, 20)
	for length, want := range map[int]string{0: "a", 3: "bbb", 5: "ccccc", 20: "cccccc"} {
		text, _ := p.Example(rand.New(rand.NewPCG(1, 1)), length)
		require.Equal(t, want, text)
	}
}
