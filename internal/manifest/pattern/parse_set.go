package pattern

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	hexSyntax      = regexp.MustCompile(`^x([0-9A-Fa-f]{2})`)
	categorySyntax = regexp.MustCompile(`^\{(\w+)\}`)
	posixSyntax    = regexp.MustCompile(`^\[:.*:\]`)

	shorthands = map[rune]set{
		'd': digits, 'D': digits.complement(),
		'w': word, 'W': word.complement(),
		's': spaces, 'S': spaces.complement(),
	}
	controls = map[rune]rune{'t': '\t', 'n': '\n', 'v': '\v', 'f': '\f', 'r': '\r'}
)

// character reads anything that stands for one character.
func (p *parser) character() set {
	switch c := p.rest[:1]; c {
	case ".":
		p.take(c)
		return lineBreaks.complement()
	case "[":
		p.take(c)
		return p.class()
	case "*", "+", "?":
		p.fail(fmt.Sprintf("the pattern has a %q with nothing to repeat", c), `remove it, or write \`+c+" for the character")
	case "{", "}", "]":
		p.fail(fmt.Sprintf("the pattern has a stray %q", c), `write \`+c+" for the character; a count is {n}, {n,} or {n,m}")
	}
	s, _ := p.member()
	return s
}

func (p *parser) class() set {
	negated := p.take("^")
	if p.take("]") {
		p.fail(`Go and ECMAScript read a class that starts with "]" differently`, `write \] for the character, or [\s\S] for any`)
	}
	var spans []span
	for !p.take("]") {
		if p.rest == "" {
			p.fail(`the pattern has a "[" that is never closed`, `close it, or write \[ for the character`)
			return nil
		}
		if posixSyntax.MatchString(p.rest) {
			p.fail("the pattern has a POSIX class, which ECMAScript lacks", "list the characters, as in [A-Za-z]")
		}
		from, single := p.member()
		if single && !strings.HasPrefix(p.rest, "-]") && p.rest != "-" && p.take("-") {
			to, single := p.member()
			if !single || to[0].lo < from[0].lo {
				p.fail("a range in the pattern does not run from one character up to another", `put the lower one first, or write \- for a hyphen`)
				return nil
			}
			from = set{{from[0].lo, to[0].lo}}
		}
		spans = append(spans, from...)
	}
	if negated {
		return merge(spans).complement()
	}
	return merge(spans)
}

// member reads a literal or an escape, and says whether it can be an end of a range.
func (p *parser) member() (s set, single bool) {
	if !p.take(`\`) {
		return one(p.rune())
	}
	if hex := hexSyntax.FindStringSubmatch(p.rest); hex != nil {
		p.take(hex[0])
		code, _ := strconv.ParseUint(hex[1], 16, 8)
		return one(rune(code))
	}
	switch r := p.rune(); {
	case shorthands[r] != nil:
		return shorthands[r], false
	case controls[r] != 0:
		return one(controls[r])
	case r == 'p':
		return p.category(), false
	case r == 'P':
		return p.category().complement(), false
	case r == '0' && (p.rest == "" || !digits.has(rune(p.rest[0]))):
		return one(0)
	case r == 'k' || digits.has(r):
		p.fail("the pattern has a backreference or an octal escape", `spell the text out; a code is written \x41`)
	case r == '_' || r < utf8.RuneSelf && !word.has(r):
		return one(r)
	default:
		p.fail(fmt.Sprintf("the pattern has a backslash before %q, which Go and ECMAScript do not read alike", r),
			`write the character itself, or use one of \d \w \s \t \n \r \x41 \p{L}`)
	}
	return nil, false
}

func (p *parser) category() set {
	if name := categorySyntax.FindStringSubmatch(p.rest); name != nil && unicode.Categories[name[1]] != nil {
		p.take(name[0])
		s := fromTable(unicode.Categories[name[1]])
		p.spend(len(s))
		return s
	}
	p.fail(`the pattern has a \p that Go and ECMAScript do not share`, `name a general category in braces, such as \p{L} or \p{Nd}`)
	return nil
}

func (p *parser) rune() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	if size == 0 {
		p.fail("the pattern ends in a backslash", `write \\ for the character`)
	}
	p.rest = p.rest[size:]
	return r
}

func one(r rune) (set, bool) { return set{{r, r}}, true }
