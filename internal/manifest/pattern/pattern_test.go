package pattern_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/manifest/pattern"
)

func compile(t require.TestingT, source string, maxLength int) *pattern.Pattern {
	p, _, err := pattern.Compile(source, maxLength)
	require.Nil(t, err, source)
	return p
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		source  string
		yes, no []string
	}{
		{`^a$|^b$`, []string{"a", "b"}, []string{"ab", "a\n", "\na", ""}},
		{`^.$`, []string{"😀", "\x00"}, []string{"\n", "\r", "\u2028", "\u2029"}},
		{`^\s$`, []string{" ", "\v", "\u00a0", "\ufeff", "\u2028"}, []string{"\u0085", "\u200b"}},
		{`^[^\S\n]$`, []string{"\t"}, []string{"\n", "a"}},
		{`^\w\d$`, []string{"_1"}, []string{"é1", "a٣"}},
		{`^\p{Lu}\P{L}$`, []string{"Ж1"}, []string{"ж1", "ЖЖ"}},
		{`^[\w-.][a-][[\]]\_\x41\0$`, []string{"--[_A\x00", ".a]_A\x00"}, []string{",a]_A\x00"}},
		{`^(?<n>ab){2,3}?$`, []string{"abab", "ababab"}, []string{"ab", "abababab"}},
		{`^a\b.\B.$`, []string{"a--"}, []string{"ab-", "a-b"}},
		{`^[a-z]{0,2000}$`, []string{strings.Repeat("a", 2000)}, []string{strings.Repeat("a", 2001)}},
		{`^(?:a+)+b{1,100000}$`, []string{"aab"}, []string{strings.Repeat("a", 100_000)}},
	} {
		p := compile(t, c.source, 100_000)
		for _, s := range c.yes {
			require.True(t, p.Match([]byte(s)), "%s on %.20q", c.source, s)
		}
		for _, s := range c.no {
			require.False(t, p.Match([]byte(s)), "%s on %.20q", c.source, s)
		}
	}
}

func TestRefusals(t *testing.T) {
	for cause, sources := range map[string][]string{
		"not anchored":      {``, `a`, `^a`, `a$`, `^a\$`},
		"every alternative": {`^a|b$`, `^a$|`},
		"lookahead":         {`^(?=a)a$`, `^(?<!a)b$`},
		"flags":             {`(?i)^a$`, `^(?s:.)$`, `^(?P<n>a)$`},
		"backreference":     {`^(a)\1$`, `^\012$`, `^\k<n>$`},
		"POSIX":             {`^[[:alpha:]]$`},
		`a \p`:              {`^\pL$`, `^\p{Greek}$`, `^\p{Script=Greek}$`, `^\p{^L}$`},
		"do not read alike": {`^\Aa\z$`, `^\Qa\E$`, `^\u0041$`, `^\x{41}$`, `^[\b]$`, `^\cA$`, `^\é$`},
		`starts with "]"`:   {`^[]a]$`, `^[^]$`},
		"nothing to repeat": {`^*$`, `^a**$`, `^a++$`, `^(|*)$`},
		"stray":             {`^a{,3}$`, `^a{01}$`, `^a{1}{2}$`, `^]$`},
		"backwards":         {`^a{3,2}$`},
		"a range":           {`^[z-a]$`, `^[a-\d]$`},
		"never closed":      {`^(a$`, `^[a$`, `^[a-`},
		"closes nothing":    {`^a)$`},
		"ends in a":         {`^a\`, `^[a-\`},
		"too large":         {`^.*a.{30}$`, `^((a{999}){999}){999}$`, `^((){999999999}){999999999}$`},
	} {
		for _, source := range sources {
			_, _, err := pattern.Compile(source, 100_000)
			require.NotNil(t, err, source)
			require.Contains(t, err.Cause, cause, source)
			require.NotEmpty(t, err.Fix)
		}
	}
}

func TestShortest(t *testing.T) {
	for source, want := range map[string]string{
		`^[a-z]*$`: "", `^[A-Z]{2}-\d+$`: "AA-0", `^(?:long|ab)$`: "ab", `^.$`: "0", `^[^a]$`: "0", `^é\n$`: "é\n",
	} {
		got, ok := compile(t, source, 4).Shortest()
		require.True(t, ok, source)
		require.Equal(t, want, got, source)
	}
	for _, source := range []string{`^a{5}$`, `^a^b$`, `^[^\s\S]$`, `^a\bb$`, `^\p{Cs}$`} {
		_, ok := compile(t, source, 4).Shortest()
		require.False(t, ok, source)
	}
}

func TestAdmitsSentence(t *testing.T) {
	for _, c := range []struct {
		source    string
		maxLength int
		want      bool
	}{
		{`^[a-z ]*$`, 12, true},
		{`^[a-z ]*$`, 11, false},
		{`^[A-Za-z_]{0,200}$`, 200, true},
		{`^[A-Z]*$`, 20, true},
		{`^\w{1,16}$`, 200, false},
		{`^.*$`, 200, true},
		{`^[^<>]+$`, 200, true},
		{`^[а-я ]+$`, 200, true},
		{`^\p{Lo}+$`, 200, true},
		{`^[a-df-z ]+$`, 200, true},
		{`^#\d{4}: [a-z ]+!$`, 200, true},
		{`^(?:[a-z]{1,3}-)+$`, 200, true},
		{`^(?:[a-h]1|[i-p]2|[q-z]3)*$`, 200, true},
		{`^(?:\d+|ok|x[a-z ]*)$`, 200, true},
		{`^\d{30}[a-z ]*$`, 40, false},
		{`^[a-z ]*\d{30}$`, 40, false},
		{`^[.#]*$`, 100_000, false},
		{`^[0-9a-f]{64}$`, 64, false},
		{`^[A-Z]{3}-\d+$`, 200, false},
		{`^(?:[a-h][1-8][a-h][1-8][qrbn]? ?)*$`, 2000, false},
		{`^[pnbrqkPNBRQK1-8/]+ [wb] [KQkq-]+ [a-h1-8-]+ \d+ \d+$`, 100, false},
		{`^this one sentence is the studio's own$`, 200, false},
	} {
		require.Equal(t, c.want, compile(t, c.source, c.maxLength).AdmitsSentence(), "%s within %d", c.source, c.maxLength)
	}
}

func drawPattern(t *rapid.T, depth int) string {
	var b strings.Builder
	for range rapid.IntRange(0, 3).Draw(t, "terms") {
		switch choice := rapid.IntRange(0, 7).Draw(t, "term"); {
		case choice == 7:
			b.WriteString(rapid.SampledFrom([]string{"^", "$", `\b`, `\B`}).Draw(t, "assertion"))
			continue
		case choice < 2 && depth > 0:
			b.WriteString("(" + drawPattern(t, depth-1) + "|" + drawPattern(t, depth-1) + ")")
		default:
			b.WriteString(rapid.SampledFrom([]string{"a", "b", "é", "[ab]", "[^a]", `\w`, `\W`, `\d`, `[a-é]`, `\p{Nd}`}).Draw(t, "atom"))
		}
		b.WriteString(rapid.SampledFrom([]string{"", "*", "?", "+", "{2}", "{0,2}", "{1,4}", "{2,}", "*?"}).Draw(t, "repeat"))
	}
	return b.String()
}

func TestAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, maxLength := "^"+drawPattern(t, 1)+"$", rapid.IntRange(0, 6).Draw(t, "maxLength")
		p, reference := compile(t, source, maxLength), regexp.MustCompile(source)
		shortest, satisfiable := p.Shortest()
		require.True(t, !satisfiable || reference.MatchString(shortest))
		for range 30 {
			s := rapid.StringOfN(rapid.RuneFrom([]rune("ab1é-")), 0, maxLength, -1).Draw(t, "text")
			require.Equal(t, reference.MatchString(s), p.Match([]byte(s)))
			if reference.MatchString(s) {
				require.True(t, satisfiable)
				require.LessOrEqual(t, utf8.RuneCountInString(shortest), utf8.RuneCountInString(s))
			}
		}
	})
}

// Whatever compiles must mean the same to package regexp, apart from the known differences.
func FuzzCompile(f *testing.F) {
	f.Add(`^(?:[a-c\d]{1,3}|\x41+)\b[^-\]]?$`, "ab-")
	f.Add(`^\p{Lu}[\w-.]*$|^$`, "Éa.")
	differs := regexp.MustCompile(`[\s\x00-\x1f\pZ\x{feff}]`)
	f.Fuzz(func(t *testing.T, source, text string) {
		if len(source) > 256 || !utf8.ValidString(source) || !utf8.ValidString(text) || differs.MatchString(text) {
			t.Skip()
		}
		p, _, refusal := pattern.Compile(source, utf8.RuneCountInString(text))
		if refusal != nil {
			require.NotContains(t, refusal.Cause, "\n")
			return
		}
		reference, err := regexp.Compile(source)
		if err != nil {
			require.ErrorContains(t, err, "invalid repeat count")
			return
		}
		require.Equal(t, reference.MatchString(text), p.Match([]byte(text)))
	})
}
