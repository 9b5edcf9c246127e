package gamefolder

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

const skillsDir = "skills"

// readSkills returns each skills/<name>/ as a manifest declares a skill.
func readSkills(folder fs.FS) ([]jsontext.Value, error) {
	entries, err := fs.ReadDir(folder, skillsDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var skills []jsontext.Value
	for _, entry := range entries {
		// A skill may be a link to a folder elsewhere, which the entry alone would not show.
		if info, err := fs.Stat(folder, path.Join(skillsDir, entry.Name())); err != nil || !info.IsDir() || litter(entry.Name()) {
			continue
		}
		skill, failure := readSkill(folder, entry.Name())
		skills, err = append(skills, skill), errors.Join(err, failure)
	}
	return skills, err
}

func readSkill(folder fs.FS, name string) (jsontext.Value, error) {
	root, files, size := path.Join(skillsDir, name), map[string]string{}, 0
	err := fs.WalkDir(folder, root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && litter(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || litter(entry.Name()):
			return nil
		}
		text, err := readText(folder, file, manifest.MaxBytes)
		if size += len(text); size > manifest.MaxBytes {
			return fmt.Errorf("%s holds more than the %d MiB that a manifest can", root, manifest.MaxBytes>>20)
		}
		files[strings.TrimPrefix(file, root+"/")] = text
		return err
	})
	if err != nil {
		return nil, err
	}
	description := manifest.SkillDescription(files["SKILL.md"])
	if description == "" {
		return nil, fmt.Errorf("%s/SKILL.md must start with the lines \"---\", \"name: %s\", \"description: …\" and \"---\"", root, name)
	}
	return json.Marshal(map[string]any{"name": name, "description": description, "files": files}, json.Deterministic(true))
}

// litter is what editors and tools leave beside the author's files.
func litter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasSuffix(name, "~") || name == "node_modules"
}
