package surface_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/surface"
)

func skillNames(s *surface.Surface) (names []string) {
	for _, skill := range s.Skills {
		names = append(names, skill.Name)
	}
	return names
}

func TestSkillsFollowTheModes(t *testing.T) {
	assert.Equal(t, []string{"playerthree-commander", "playerthree-inputs", "playerthree-owner", "sized-reference", "notes"},
		skillNames(surface.New(sized{noPolicy: true}.manifest(t))))
	assert.Equal(t, []string{"playerthree-commander", "playerthree-inputs", "playerthree-owner", "playerthree-policy-author", "awkward-reference", "tactics"},
		skillNames(surface.New(awkward(t))))
}

func TestSkillsHaveFrontMatterAndDigests(t *testing.T) {
	s := surface.New(awkward(t))
	for _, skill := range s.Skills {
		page, err := s.ReadSkill(skill.Name, "SKILL.md", 0)
		require.NoError(t, err)
		assert.Regexp(t, fmt.Sprintf("^---\nname: %s\ndescription: \"?%s\"?\n---\n", skill.Name, regexp.QuoteMeta(skill.Description)), page.Text)
		assert.Less(t, page.Total, 4_000, "%s is read in every session", skill.Name)
		for _, f := range skill.Files {
			assert.Equal(t, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(f.Text))), f.Digest)
		}
	}
}

func TestReferenceSkillIndexesCompleteFiles(t *testing.T) {
	s := surface.New(sized{kinds: 200}.manifest(t))
	reference := s.Skills[len(s.Skills)-2]
	texts := map[string]string{}
	for _, f := range reference.Files[1:] {
		assert.Contains(t, reference.Files[0].Text, "- "+f.Path+": ")
		texts[f.Path] = f.Text
	}
	assert.Contains(t, texts["intents.md"], topic(t, s, "intent/kind199"))
	assert.Contains(t, texts["roles.md"], topic(t, s, "role/role0"))
	assert.Equal(t, topic(t, s, "schema/observation"), texts["schema/observation.json"])
}

func TestReadSkillPagesThroughAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := drawText(t)
		s := surface.New(sized{skill: text}.manifest(t))
		var read string
		for offset, more := 0, true; more; {
			page, err := s.ReadSkill("notes", "long.md", offset)
			require.NoError(t, err)
			require.Equal(t, utf8.RuneCountInString(read), page.Offset)
			require.Equal(t, 1+utf8.RuneCountInString(text), page.Total)
			require.LessOrEqual(t, utf8.RuneCountInString(page.Text), 20_000)
			require.LessOrEqual(t, len(encode(t, page)), 24_000)
			read, offset, more = read+page.Text, page.Next, page.Next != 0
		}
		require.Equal(t, "#"+text, read)
	})
}

func TestSkillPageOnTheWire(t *testing.T) {
	page, err := surface.New(sized{skill: "é漢z"}.manifest(t)).ReadSkill("notes", "long.md", 2)
	require.NoError(t, err)
	assert.JSONEq(t, `{"name":"notes","path":"long.md","offset":2,"total":4,"text":"漢z"}`, string(encode(t, page)))
}

func TestReadSkillNeverEchoesInput(t *testing.T) {
	s := surface.New(awkward(t))
	for _, call := range []struct {
		name, path string
		offset     int
		hint       string
	}{
		{"ECHO", "SKILL.md", 0, "tactics"},
		{"tactics", "../ECHO", 0, "SKILL.md"},
		{"tactics", "SKILL.md", 31337, "from 0 to"},
		{"tactics", "SKILL.md", -31337, "from 0 to"},
	} {
		_, err := s.ReadSkill(call.name, call.path, call.offset)
		require.True(t, fault.Is(err, fault.Invalid), err)
		assert.Contains(t, err.Error(), call.hint)
		assert.False(t, strings.Contains(err.Error(), "ECHO") || strings.Contains(err.Error(), "31337"), err)
	}
}
