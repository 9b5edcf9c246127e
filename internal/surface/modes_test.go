package surface_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/surface"
)

func TestScopes(t *testing.T) {
	all := samples(t)
	assert.Equal(t, []string{"act"}, surface.Scopes(all["no policy"]))
	assert.Equal(t, []string{"act", "policy", "practice", "publish", "say"}, surface.Scopes(all["wasm only"]))
	assert.Equal(t, []string{"act", "policy"}, surface.Scopes(all["small"]))
	assert.Equal(t, []string{"act", "policy", "practice", "publish", "say"}, surface.Scopes(all["every mode"]))
}

// readable returns every text that an agent can reach, by where it is.
func readable(t *testing.T, s *surface.Surface) map[string]string {
	texts := discover(t, s)
	texts["instructions"], texts["topic lines"] = s.Instructions, string(encode(t, s.Topics()))
	for _, tool := range s.Tools {
		texts[tool.Name] = tool.Description + string(tool.InputSchema)
	}
	for _, skill := range s.Skills {
		for _, f := range skill.Files {
			texts[skill.Name+"/"+f.Path] = skill.Description + " " + f.Text
		}
	}
	return texts
}

func TestTextsNameOnlyWhatIsListed(t *testing.T) {
	named := regexp.MustCompile(`\b(?:game|policy|practice|pool)_[a-z_]+|playerthree-[a-z-]+`)
	for name, m := range samples(t) {
		if name == "huge" {
			continue // the same texts, many more times
		}
		s := surface.New(m)
		listed := []string{"game_over", "game_unreachable"} // codes, not tools
		for _, tool := range s.Tools {
			listed = append(listed, tool.Name)
		}
		for _, skill := range s.Skills {
			listed = append(listed, skill.Name)
		}
		for place, text := range readable(t, s) {
			assert.Subset(t, listed, named.FindAllString(text, -1), "%s: %s", name, place)
		}
	}
}

func TestTextsSpeakOfAModeOnlyWhereTheGameHasIt(t *testing.T) {
	all := readable(t, surface.New(awkward(t)))
	for word, without := range map[string][]string{
		"starter":                     {`["js", "wasm"]`, `["wasm"]`},
		"javascript":                  {`["js", "wasm"]`, `["wasm"]`},
		"wasm|webass":                 {`["js", "wasm"]`, `["js"]`},
		"practi[cs]e":                 {`"practice": {"maxTicks": 1000, "concurrent": 1},`, ""},
		"signal":                      withoutSignals,
		"sequence":                    {`"sequence": {"maxSteps": 4, "maxTicksAhead": 40, "minSpacingTicks": 1},`, ""},
		"stream":                      {`"stream": {"maxHz": 10, "intentsPerTick": 1},`, ""},
		"chat|game_say|owner_message": {`"chat": {"maxTellChars": 100, "maxSayChars": 100},`, ""},
		"stands still":                {`"pausable": {},`, ""},
		"publish":                     {`"pool": {"maxPublishedPerPrincipal": 2},`, ""},
	} {
		mention := regexp.MustCompile("(?i)" + word)
		assert.Regexp(t, mention, all["playerthree-policy-author/SKILL.md"]+all["modes"])
		for place, text := range readable(t, surface.New(awkward(t, without...))) {
			assert.Empty(t, mention.FindString(text), place)
		}
	}
}

func TestTheAuthorsSkillNamesEachOfItsFilesAndNoOther(t *testing.T) {
	named := regexp.MustCompile(`[a-z]+\.md`)
	for _, name := range []string{"small", "wasm only", "every mode"} {
		skill := surface.New(samples(t)[name]).Skills[3]
		var paths []string
		for _, f := range skill.Files[1:] {
			paths = append(paths, f.Path)
		}
		mentions := named.FindAllString(skill.Files[0].Text, -1)
		assert.Subset(t, paths, mentions, name)
		assert.Subset(t, mentions, paths, name)
	}
}

func TestTextsNameOnlyTopicsThatExist(t *testing.T) {
	named := regexp.MustCompile("[Tt]opic `([a-z-]+)`|Topic ([a-z-]+) |See topic ([a-z-]+)")
	for _, name := range []string{"no policy", "every mode"} {
		s, found := surface.New(samples(t)[name]), 0
		for _, text := range readable(t, s) {
			for _, match := range named.FindAllStringSubmatch(text, -1) {
				topic(t, s, match[1]+match[2]+match[3])
				found++
			}
		}
		assert.Positive(t, found)
	}
}
