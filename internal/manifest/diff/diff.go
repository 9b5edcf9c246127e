package diff

import (
	"slices"
	"strings"

	lines "github.com/rogpeppe/go-internal/diff"

	"github.com/seatline/seatline/internal/manifest"
)

// Kind is what happened at a path.
type Kind string

// The kinds of change. Reordered is about the members that both sides have.
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Changed   Kind = "changed"
	Reordered Kind = "reordered"
)

// Change is one difference. What is added or removed is one change, with all that is under it.
type Change struct {
	// Path is written as in [manifest.Manifest.FreeText]. An enum's value follows " = ".
	Path string `json:"path"`
	Kind Kind   `json:"kind"`
	// Policy says that it moves the policyHash.
	Policy bool   `json:"movesPolicyHash"`
	Before string `json:"before,omitzero"`
	After  string `json:"after,omitzero"`
}

// Manifests lists what leads from one to the other: first the changes that move the policyHash, and then the rest.
func Manifests(from, to *manifest.Manifest) []Change {
	var all changes
	all.members("", outline(from), outline(to))
	wording := slices.DeleteFunc(slices.Clone(all), func(c Change) bool { return c.Policy })
	return append(slices.DeleteFunc(all, func(c Change) bool { return !c.Policy }), wording...)
}

type changes []Change

// members compares two parts' children, and returns the names that both have, in the order of each.
func (all *changes) members(path string, from, to []part) (before, after []string) {
	old := make(map[string]part, len(from))
	for _, p := range from {
		old[p.name] = p
	}
	for _, is := range to {
		was, had := old[is.name]
		if !had {
			*all = append(*all, Change{Path: path + is.name, Kind: Added, Policy: is.hashed, After: is.String()})
			continue
		}
		delete(old, is.name)
		after = append(after, is.label())
		all.compare(path+is.name, was, is)
	}
	for _, was := range from {
		if _, gone := old[was.name]; gone {
			*all = append(*all, Change{Path: path + was.name, Kind: Removed, Policy: was.hashed, Before: was.String()})
		} else {
			before = append(before, was.label())
		}
	}
	return before, after
}

func (all *changes) compare(path string, was, is part) {
	if was.text != is.text {
		*all = append(*all, Change{Path: path, Kind: Changed, Policy: is.hashed, Before: was.text, After: is.text})
	}
	if before, after := all.members(path, was.children, is.children); !slices.Equal(before, after) {
		*all = append(*all, Change{Path: path, Kind: Reordered, Before: strings.Join(before, "\n"), After: strings.Join(after, "\n")})
	}
}

// Lines compares Before and After. Each begins with "-", "+" or a space, or is "@" where equal lines are left out.
func (c Change) Lines() (out []string) {
	ended := func(text string) []byte {
		if text == "" {
			return nil
		}
		return []byte(text + "\n")
	}
	// The first four lines name the files and the first hunk, and the last is empty.
	all := strings.Split(string(lines.Diff("", ended(c.Before), "", ended(c.After))), "\n")
	for i := 4; i < len(all)-1; i++ {
		if strings.HasPrefix(all[i], "@") {
			all[i] = "@"
		}
		out = append(out, all[i])
	}
	return out
}
