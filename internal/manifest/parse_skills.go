package manifest

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"unicode"
)

const (
	skillFile   = "SKILL.md"
	maxStarters = 16
)

var (
	skillNaming = naming{"skill name", regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,63}$`),
		"use up to 64 lower-case letters, digits and hyphens"}

	// It is read line by line: a description with a colon in it is common, and is not YAML.
	frontMatter     = regexp.MustCompile(`^\x{feff}?---[ \t]*\r?\n((?s:.*?)\n)?---[ \t]*(?:\r?\n|$)`)
	frontMatterName = regexp.MustCompile(`(?m)^name[ \t]*:[ \t]*["']?(.*?)["']?(?:[ \t]+#.*)?[ \t\r]*$`)
	// A description may go on in indented lines, with or without YAML's > or | before them.
	frontMatterDescription = regexp.MustCompile(`(?m)^description[ \t]*:(?:[ \t]*[>|][-+]?[ \t\r]*$)?(.*(?:\n[ \t].*)*)`)
)

// SkillDescription returns the description in a SKILL.md's front matter as one line, or nothing.
func SkillDescription(text string) string {
	matter := frontMatter.FindStringSubmatch(text)
	if matter == nil {
		return ""
	}
	found := frontMatterDescription.FindStringSubmatch(matter[1])
	if found == nil {
		return ""
	}
	line := strings.Join(strings.Fields(found[1]), " ")
	if last := len(line) - 1; last > 0 && line[0] == line[last] && (line[0] == '"' || line[0] == '\'') {
		return line[1:last]
	}
	return line
}

func (r *reader) skills(v *value, game string) []Skill {
	var skills []Skill
	seen := map[string]bool{}
	for _, item := range r.items(v) {
		if !r.record(item, "name", "description", "files") {
			continue
		}
		at := item.get("name")
		name := r.name(at, skillNaming)
		switch {
		case strings.HasPrefix(name, "playerthree-"), strings.HasPrefix(name, "seatline-"), name == game+"-reference":
			r.problem(at, quote(name)+" is reserved for a built-in skill",
				"choose a name that does not start with playerthree- or seatline-, and is not "+quote(game+"-reference"))
		case seen[name] && name != "":
			r.problem(at, "the skill name "+quote(name)+" is a duplicate", "rename one of them")
		}
		seen[name] = true
		skills = append(skills, Skill{name, r.label(item.get("description"), noLimit), r.files(item.get("files"), name)})
	}
	return skills
}

func (r *reader) files(v *value, skill string) []File {
	var files []File
	for _, member := range r.entries(v) {
		path := member.name
		if !fs.ValidPath(path) || path == "." || strings.ContainsAny(path, `\:`) || strings.ContainsFunc(path, unicode.IsControl) {
			r.problem(member, quote(path)+" is not a plain path inside the skill", `write a relative path with "/" and without "..", such as "lib/path.js"`)
		}
		files = append(files, File{path, r.text(member, noLimit)})
	}
	if v.is('{') {
		r.skillFile(v, skill)
	}
	return files
}

func (r *reader) skillFile(files *value, skill string) {
	header := quote("---\nname: " + clip(skill, 48) + "\ndescription: …\n---\n")
	file := files.get(skillFile)
	if file == nil {
		r.problem(files.at(skillFile), "the skill has no "+skillFile, "add one that starts with "+header)
	}
	if !file.is('"') || skill == "" {
		return
	}
	matter := frontMatter.FindStringSubmatch(file.text)
	if matter == nil {
		r.problem(file, "it does not start with front matter", "start it with "+header)
		return
	}
	switch name := frontMatterName.FindStringSubmatch(matter[1]); {
	case name == nil:
		r.problem(file, "its front matter has no name", "add the line "+quote("name: "+skill))
	case name[1] != skill:
		r.problem(file, fmt.Sprintf("its front matter names %s, not %s", quote(name[1]), quote(skill)), "use the same name in both places")
	}
}

func (r *reader) starters(v *value, m *Manifest) []Starter {
	members := r.entries(v)
	if len(members) > maxStarters {
		r.problem(v, fmt.Sprintf("there are %d starters", len(members)), fmt.Sprintf("keep at most %d", maxStarters))
	}
	scripts := map[[2]string]bool{}
	for _, skill := range m.Skills {
		for _, file := range skill.Files {
			scripts[[2]string{clip(skill.Name, maxQuoted), file.Path}] = strings.HasSuffix(file.Path, ".js")
		}
	}
	var starters []Starter
	for _, member := range members {
		if skill, path, _ := strings.Cut(member.name, "/"); !scripts[[2]string{skill, path}] {
			r.problem(member, quote(member.name)+" is not a .js file of one of the skills", `add the file to a skill, and name it here as "<skill>/<path>.js"`)
		}
		if r.record(member, "summary", "roles?") {
			starters = append(starters, Starter{member.name, r.text(member.get("summary"), noLimit), r.subset(member.get("roles"), m.Roles, "role")})
		}
	}
	return starters
}
