package surface

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seatline/seatline/internal/fault"
)

const (
	maxSkillChars = 20_000
	maxHintChars  = 1_000
)

// SkillPage is a run of one file. Offset, Total and Next count characters, and Next is zero at the end.
type SkillPage struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Offset int    `json:"offset"`
	Total  int    `json:"total"`
	Text   string `json:"text"`
	Next   int    `json:"next,omitempty"`
}

// ReadSkill returns as much of a file, from offset on, as fits one result.
func (s *Surface) ReadSkill(name, path string, offset int) (SkillPage, error) {
	skill, err := find(s.Skills, name, func(s Skill) string { return s.Name }, "name must be one of")
	if err != nil {
		return SkillPage{}, err
	}
	file, err := find(skill.Files, path, func(f File) string { return f.Path }, "path must be one of")
	if err != nil {
		return SkillPage{}, err
	}
	total := utf8.RuneCountInString(file.Text)
	if offset < 0 || offset > total {
		return SkillPage{}, fault.New(fault.Invalid, "offset must be from 0 to %d", total)
	}

	// Next holds its widest value while the rest of the result is measured.
	page := SkillPage{Name: skill.Name, Path: file.Path, Offset: offset, Total: total, Next: total}
	page.Text = firstPage(skipChars(file.Text, offset), maxSkillChars, maxResult-encodedLen(page))
	if page.Next = offset + utf8.RuneCountInString(page.Text); page.Next == total {
		page.Next = 0
	}
	return page, nil
}

// find returns the item with this name, or an error that lists the names that exist.
func find[T any](items []T, name string, nameOf func(T) string, rule string) (item T, err error) {
	if i := slices.IndexFunc(items, func(item T) bool { return nameOf(item) == name }); i >= 0 {
		return items[i], nil
	}
	declared := make([]string, len(items))
	for i, item := range items {
		declared[i] = nameOf(item)
	}
	return item, fault.New(fault.Invalid, "%s: %s", rule, clip(strings.Join(declared, ", "), maxHintChars))
}

func skipChars(text string, n int) string {
	for i := range text {
		if n == 0 {
			return text[i:]
		}
		n--
	}
	return ""
}
