package pattern

import (
	"regexp"
	"strconv"
	"strings"
)

type op uint8

const (
	opChar op = iota
	opBegin
	opEnd
	opBoundary
	opNoBoundary
	opSequence
	opChoice
	opRepeat
	opAccept
)

const unbounded = -1

// expr is a node of a pattern's syntax tree.
type expr struct {
	op       op
	set      int // opChar: an index into the parser's sets
	subs     []*expr
	min, max int
}

// parser keeps its first error and then drops the rest of the input, so every loop ends.
type parser struct {
	*budget
	rest string
	sets []set
	err  *Error
}

var (
	countSyntax = regexp.MustCompile(`^\{(0|[1-9]\d{0,8})(,(0|[1-9]\d{0,8})?)?\}`)
	groupSyntax = regexp.MustCompile(`^\?(:|<[A-Za-z_]\w*>)`)
)

func parse(source string, b *budget) (*expr, []set, *Error) {
	p := &parser{budget: b, rest: source}
	tree := p.choice()
	if p.rest != "" {
		p.fail(`the pattern has a ")" that closes nothing`, `remove it, or write \) for the character`)
	}
	for _, branch := range tree.subs {
		if n := len(branch.subs); n >= 2 && branch.subs[0].op == opBegin && branch.subs[n-1].op == opEnd {
			continue
		}
		if len(tree.subs) > 1 {
			p.fail(`"^" and "$" do not cover every alternative of the pattern`, "group the alternatives: ^(?:a|b)$")
		}
		p.fail("the pattern is not anchored at both ends", `start it with "^" and end it with "$"`)
	}
	return tree, p.sets, p.err
}

func (p *parser) fail(cause, fix string) {
	if p.err == nil {
		p.err = &Error{cause, fix}
	}
	p.rest = ""
}

func (p *parser) take(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) choice() *expr {
	choice := &expr{op: opChoice}
	for more := true; more; more = p.take("|") {
		branch := &expr{op: opSequence}
		for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' {
			branch.subs = append(branch.subs, p.term())
		}
		choice.subs = append(choice.subs, branch)
	}
	return choice
}

func (p *parser) term() *expr {
	switch {
	case p.take("^"):
		return &expr{op: opBegin}
	case p.take("$"):
		return &expr{op: opEnd}
	case p.take(`\b`):
		return &expr{op: opBoundary}
	case p.take(`\B`):
		return &expr{op: opNoBoundary}
	case p.take("("):
		return p.repeat(p.group())
	}
	p.sets = append(p.sets, p.character())
	return p.repeat(&expr{op: opChar, set: len(p.sets) - 1})
}

func (p *parser) group() *expr {
	p.take(groupSyntax.FindString(p.rest))
	switch {
	case p.take("?="), p.take("?!"), p.take("?<="), p.take("?<!"):
		p.fail("the pattern has a lookahead or lookbehind, which Go lacks", "say the same with classes and repeats")
	case p.take("?"):
		p.fail("the pattern has flags or a kind of group that Go and ECMAScript do not share",
			"use (…) or (?:…), and name both cases in a class such as [A-Za-z]")
	}
	inner := p.choice()
	if !p.take(")") {
		p.fail(`the pattern has a "(" that is never closed`, `close it, or write \( for the character`)
	}
	return inner
}

func (p *parser) repeat(item *expr) *expr {
	e := &expr{op: opRepeat, subs: []*expr{item}, max: unbounded}
	switch count := countSyntax.FindStringSubmatch(p.rest); {
	case p.take("*"):
	case p.take("+"):
		e.min = 1
	case p.take("?"):
		e.max = 1
	case count != nil:
		p.take(count[0])
		e.min, _ = strconv.Atoi(count[1])
		if count[2] == "" {
			e.max = e.min
		} else if count[3] != "" {
			e.max, _ = strconv.Atoi(count[3])
		}
		if e.max != unbounded && e.max < e.min {
			p.fail("the count "+count[0]+" in the pattern runs backwards", "put the smaller number first")
		}
	default:
		return item
	}
	p.take("?") // a lazy repeat matches the same whole values
	return e
}
