package manifest

import (
	"unicode/utf8"

	"github.com/seatline/seatline/internal/manifest/pattern"
)

const (
	maxPatternLength = 256
	// maxPatternWork bounds all of a manifest's patterns together: a short one can take a million steps.
	maxPatternWork = 4 * pattern.MaxWork
)

// rule is a str's pattern, with what is known of its matches within maxLength.
type rule struct {
	*pattern.Pattern
	shortest                    string
	satisfiable, admitsSentence bool
}

type ruleKey struct {
	source    string
	maxLength int
}

type compiledRule struct {
	rule *rule
	err  *pattern.Error
}

func (r *reader) pattern(v *value, maxLength int) (string, *rule) {
	source := r.text(v, maxPatternLength)
	if !v.is('"') || utf8.RuneCountInString(source) > maxPatternLength {
		return "", nil
	}
	key := ruleKey{source, maxLength}
	compiled, ok := r.rules[key]
	if !ok {
		compiled = r.compile(key)
		r.rules[key] = compiled
	}
	if compiled.err != nil {
		r.problem(v, compiled.err.Cause, compiled.err.Fix)
	}
	return source, compiled.rule
}

func (r *reader) compile(key ruleKey) compiledRule {
	if r.patternWork > maxPatternWork {
		return compiledRule{err: &pattern.Error{
			Cause: "the manifest's patterns together need too large an automaton",
			Fix:   "use fewer different patterns, or * and + in place of large counts",
		}}
	}
	p, work, err := pattern.Compile(key.source, key.maxLength)
	r.patternWork += work
	if err != nil {
		return compiledRule{err: err}
	}
	shortest, satisfiable := p.Shortest()
	return compiledRule{rule: &rule{p, shortest, satisfiable, p.AdmitsSentence()}}
}
