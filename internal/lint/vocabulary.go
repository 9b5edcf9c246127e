package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

// ackCodes are the service's own refusals of an intent.
var ackCodes = []string{
	"ok", "invalid", "forbidden_role", "out_of_scope", "rate_limited", "not_controller", "game_over", "game", "expired",
	"stale_decision", "declined", "unconfirmed",
}

var (
	// cryptic is a name of one or two letters, or of no vowels, perhaps with a number.
	cryptic = regexp.MustCompile(`^_*(?:[a-z]{1,2}|[b-df-hj-np-tv-xz]+)_?\d*$`)
	// familiar are the short names that any model knows.
	familiar = regexp.MustCompile(`^(?:[dv]?[xyz]\d?|[whnqr]|id|hp|mp|xp|ms|px|to|by|at|in|on|of|up|ok|go|me|it|no|ttl|npc|dmg|str|lvl|src|dst|dps|rgb)$`)
	camel    = regexp.MustCompile(`^[a-z0-9]+[A-Z][A-Za-z0-9]*$`)
	snake    = regexp.MustCompile(`^[a-z0-9]+(?:_[a-z0-9]+)+$`)

	separators = strings.NewReplacer("_", "", ".", "")
)

// named is a name and where it is declared.
type named struct{ path, name string }

func (l *linter) vocabulary() {
	var kinds, fields []named
	var kindNames []string
	for _, in := range l.m.Intents {
		if !in.IsSignal() {
			kinds, kindNames = append(kinds, named{"intents." + in.Kind, in.Kind}), append(kindNames, in.Kind)
		}
	}
	l.lookalikes("intents", kindNames)
	walk(roots(l.m), func(p place) {
		names := slices.Clone(p.Values)
		for _, v := range p.Variants {
			names = append(names, v.Name)
		}
		for _, f := range p.Fields {
			names, fields = append(names, f.Name), append(fields, named{p.path + "." + f.Name, f.Name})
			l.crypticField(p, f)
		}
		l.lookalikes(p.path, names)
	})
	l.mixedStyles("intents", kinds)
	l.mixedStyles("fields", fields)

	for _, code := range l.m.Errors.Values {
		if slices.Contains(ackCodes, code) {
			l.warn("name-clash", "errors", "name the rule of the game that was broken",
				"%q is also one of the service's own answers to an intent, with another meaning", code)
		}
	}
	for _, team := range l.m.Teams.Values {
		if l.m.Roles.Has(team) {
			l.warn("name-clash", "teams", "rename the team or the role", "%q is both a team and a role", team)
		}
	}
}

// lookalikes warns of names in one place that a model will take for one another. Single letters, as on a board, are meant.
func (l *linter) lookalikes(path string, names []string) {
	first := map[string]string{}
	for _, name := range names {
		key := strings.ToLower(separators.Replace(name))
		if other, seen := first[key]; seen && len(key) > 2 {
			l.warn("name-lookalike", path, "give them different words", "%q and %q differ only in case or punctuation", other, name)
		} else {
			first[key] = name
		}
	}
}

func (l *linter) crypticField(parent place, f manifest.Field) {
	if cryptic.MatchString(f.Name) && !familiar.MatchString(f.Name) && !l.explained[f.Name] && !documented(f.Node) {
		l.warn("name-cryptic", parent.path+"."+f.Name, "spell it out, or give it a doc", "%q is an abbreviation that no text explains", f.Name)
	}
}

// mixedStyles warns once, at the first name in the rarer style: a model guesses a name in the style of the rest.
func (l *linter) mixedStyles(what string, names []named) {
	styled := func(style *regexp.Regexp) []named {
		return slices.DeleteFunc(slices.Clone(names), func(n named) bool { return !style.MatchString(n.name) })
	}
	rare, usual := styled(snake), styled(camel)
	if len(rare) > len(usual) {
		rare, usual = usual, rare
	}
	if len(rare) > 0 {
		l.warn("name-style", rare[0].path, "write them all one way", "%s are written both like %q (%d) and like %q (%d)",
			what, usual[0].name, len(usual), rare[0].name, len(rare))
	}
}
