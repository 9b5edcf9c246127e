package policyrunner

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

const maxIncludes = 16

// SkillScripts gives the .js files of a game's skills, by "<skill>/<path>.js".
func SkillScripts(m *manifest.Manifest) map[string]string {
	scripts := map[string]string{}
	for _, skill := range m.Skills {
		for _, file := range skill.Files {
			if strings.HasSuffix(file.Path, ".js") {
				scripts[skill.Name+"/"+file.Path] = file.Text
			}
		}
	}
	return scripts
}

// joinIncludes puts skill files before a script, each once and in the order given.
func joinIncludes(m *manifest.Manifest, include []string, code string) (p Program, err error) {
	if len(include) > maxIncludes {
		return p, newError(TooLarge, "include has %d files, and %d are allowed", len(include), maxIncludes)
	}
	var parts joined
	add := func(file, text string) {
		parts.Parts = append(parts.Parts, part{file, 1 + bytes.Count(p.Code, []byte("\n"))})
		p.Code = append(p.Code, text...)
	}
	scripts, seen := SkillScripts(m), map[string]bool{}
	for i, name := range include {
		text, ok := scripts[name]
		if !ok {
			return Program{}, newError(BadModule, `include[%d] is not a .js file of one of this game's skills; write "<skill>/<path>.js"`, i)
		}
		if !seen[name] {
			seen[name] = true
			add(name, text+"\n;\n") // Neither a last comment nor a last expression may run on into the next file.
		}
	}
	add(ScriptName, code)
	p.Runtime = JS
	p.SourceMap, err = json.Marshal(parts)
	return p, err
}
