package manifest

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// reader turns values into a Manifest and gathers problems on the way. Its methods take nil for a member
// that was left out and say nothing of it, because record has; so one mistake makes one problem.
type reader struct {
	problems Problems
	count    int // of problems, including those past maxProblems

	rules       map[ruleKey]compiledRule
	patternWork int
}

func (r *reader) problem(at *value, cause, fix string) {
	if r.count++; r.count <= maxProblems {
		r.problems = append(r.problems, Problem{at.path(), cause, fix})
	}
}

func (r *reader) expect(v *value, kind jsontext.Kind, want string) bool {
	if v != nil && v.kind != kind {
		fix := "write " + want
		if v.kind == 'n' {
			fix += "; a member that is optional is left out, not null"
		}
		r.problem(v, fmt.Sprintf("it is %s, not %s", v, want), fix)
	}
	return v.is(kind)
}

// entries returns the members of an object whose keys the studio chooses.
func (r *reader) entries(v *value) []*value {
	if !r.expect(v, '{', "an object") {
		return nil
	}
	return v.children
}

func (r *reader) items(v *value) []*value {
	if !r.expect(v, '[', "an array") {
		return nil
	}
	return v.children
}

// record checks that v is an object with just these members, of which those that end in "?" are optional.
func (r *reader) record(v *value, members ...string) bool {
	if !r.expect(v, '{', "an object") {
		return false
	}
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = strings.TrimSuffix(member, "?")
		if names[i] == member && v.get(member) == nil {
			r.problem(v.at(member), "this required member is missing", addMember(member))
		}
	}
	for _, member := range v.children {
		if !slices.Contains(names, member.name) {
			r.problem(member, quote(member.name)+" is not a known member", r.suggest(member.name, names, "remove it"))
		}
	}
	return true
}

// noLimit is the length of a text that only the size of the file bounds.
const noLimit = MaxBytes

func (r *reader) text(v *value, limit int) string {
	if !r.expect(v, '"', "a string") {
		return ""
	}
	if n := utf8.RuneCountInString(v.text); n > limit {
		r.problem(v, fmt.Sprintf("it has %d characters", n), fmt.Sprintf("shorten it to %d", limit))
	}
	return v.text
}

// label reads a text that may not be blank.
func (r *reader) label(v *value, limit int) string {
	if v.is('"') && strings.TrimSpace(v.text) == "" {
		r.problem(v, "it is blank", "write some text")
	}
	return r.text(v, limit)
}

// naming is the rule for one sort of name.
type naming struct {
	what   string
	syntax *regexp.Regexp
	fix    string
}

// name reads a string that is a name, and key checks a member's own.
func (r *reader) name(v *value, rule naming) string {
	if !r.expect(v, '"', "a string") {
		return ""
	}
	return r.checkName(v, v.text, rule)
}

func (r *reader) key(member *value, rule naming) string {
	return r.checkName(member, member.name, rule)
}

func (r *reader) checkName(at *value, name string, rule naming) string {
	if !rule.syntax.MatchString(name) {
		r.problem(at, quote(name)+" is not a valid "+rule.what, rule.fix)
		return clip(name, maxQuoted) // it may be repeated in the path of everything under it
	}
	return name
}

// maxSafe is the largest integer that every JSON reader keeps exactly.
const maxSafe = 1<<53 - 1

func (r *reader) number(v *value, lo, hi float64) float64 {
	f, _ := r.bounded(v, lo, hi, false)
	return f
}

func (r *reader) integer(v *value, lo, hi float64) int {
	f, _ := r.bounded(v, lo, hi, true)
	return int(f)
}

func (r *reader) bounded(v *value, lo, hi float64, integer bool) (float64, bool) {
	want := "a number"
	if integer {
		want = "an integer"
	}
	if !r.expect(v, '0', want) {
		return 0, false
	}
	var cause string
	switch {
	case v.number < lo || v.number > hi:
		cause = " is out of range"
	case integer && v.number != math.Trunc(v.number):
		cause = " is not an integer"
	default:
		return v.number, true
	}
	r.problem(v, v.String()+cause, fmt.Sprintf("write %s from %s to %s", want, formatNumber(lo), formatNumber(hi)))
	return 0, false
}

// distinct reads an array of strings without repeats, and checks each.
func (r *reader) distinct(v *value, check func(item *value)) []string {
	var texts []string
	seen := map[string]bool{}
	for _, item := range r.items(v) {
		switch {
		case !r.expect(item, '"', "a string"):
		case seen[item.text]:
			r.problem(item, quote(item.text)+" is a duplicate", "list it once")
		default:
			check(item)
			seen[item.text] = true
			texts = append(texts, item.text)
		}
	}
	return texts
}

// some refuses an empty array or object.
func (r *reader) some(v *value, kind jsontext.Kind, what string) {
	if v.is(kind) && len(v.children) == 0 {
		r.problem(v, "it is empty", "declare at least one "+what)
	}
}

// declared checks that a name is one of an enum's. A nil enum has had its own problem.
func (r *reader) declared(at *value, name string, enum *Node, what string) {
	if enum != nil && !enum.Has(name) {
		r.problem(at, quote(name)+" is not a declared "+what, r.suggest(name, enum.Values, "declare it"))
	}
}

// subset reads an array of an enum's values.
func (r *reader) subset(v *value, enum *Node, what string) []string {
	return r.distinct(v, func(item *value) { r.declared(item, item.text, enum, what) })
}
