package kit

import (
	_ "embed"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
)

//go:embed texts.json
var source []byte

var texts = func() (t struct {
	Harnesses         []Harness
	Setups            []Setup
	TokenPlaceholder  string
	DefaultServerName string
	// Written in what Go's and JavaScript's regular expressions have in common.
	Patterns struct{ URL, Token, NotInName, Name, Invisible, ReadingList, Aside, Topic *regexp.Regexp }
	Presets  []Preset
	Custom   Preset
	Words    struct{ Scopes, Autonomy, WhenAbsent, Readiness, Drivers, Approvals, Connection Words }
	Kickoff  struct {
		Opening, Briefing, Role, Topics, CommanderSkill, Skill, AnySkill, Play, Mandate, Directive, Limits string
		Autonomy                                                                                           map[string]string
	}
}) {
	if err := json.Unmarshal(source, &t, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)); err != nil {
		panic(err)
	}
	return t
}()

// fill takes pairs of "{name}" and value. It makes one pass, so a value is never read as a template.
func fill(template string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(template)
}
