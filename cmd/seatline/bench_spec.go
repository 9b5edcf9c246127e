package main

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/bench/series"
)

// benchSpec is a spec as the service takes it: with each policy's file in place of its name.
type benchSpec struct {
	series.Spec
	text []byte
}

type jsonObject = map[string]jsontext.Value

func readBenchSpec(path string) (spec benchSpec, err error) {
	if spec.text, err = readPolicyText(path); err != nil {
		return spec, err
	}
	in := inliner{dir: filepath.Dir(path)}
	spec.text = in.spec(spec.text)
	if err = errors.Join(in.problems...); err == nil {
		spec.Spec, err = series.Parse(spec.text)
	}
	if err != nil {
		return spec, fmt.Errorf("%s is not a valid spec:\n%w", path, err)
	}
	return spec, nil
}

// inliner reads the files that a spec's policies name. What has the wrong shape it leaves for series.Parse to refuse.
type inliner struct {
	dir      string
	inlined  bool
	problems []error
}

func (in *inliner) spec(text []byte) []byte {
	edited := editObject(text, func(spec jsonObject) {
		for _, group := range []string{"entrants", "references"} {
			var entrants []jsontext.Value
			if json.Unmarshal(spec[group], &entrants) != nil {
				continue
			}
			for i := range entrants {
				entrants[i] = editObject(entrants[i], func(entrant jsonObject) { in.entrant(fmt.Sprintf("%s[%d]", group, i), entrant) })
			}
			spec[group], _ = json.Marshal(entrants) // each was just read as JSON
		}
	})
	if !in.inlined {
		return text // so that a problem's line is the file's
	}
	return edited
}

func (in *inliner) entrant(path string, entrant jsonObject) {
	if policy, named := entrant["policy"]; named {
		entrant["policy"] = in.policy(path+".policy", policy)
	}
	if policies, named := entrant["policies"]; named {
		entrant["policies"] = editObject(policies, func(byRole jsonObject) {
			for _, role := range slices.Sorted(maps.Keys(byRole)) {
				byRole[role] = in.policy(path+".policies."+role, byRole[role])
			}
		})
	}
}

func (in *inliner) policy(path string, text jsontext.Value) jsontext.Value {
	return editObject(text, func(policy jsonObject) {
		if policy["file"] == nil {
			return
		}
		if err := in.replaceFile(policy); err != nil {
			in.problems = append(in.problems, fmt.Errorf("%s.file: %w", path, err))
		}
		in.inlined = true
	})
}

func (in *inliner) replaceFile(policy jsonObject) error {
	var name string
	if json.Unmarshal(policy["file"], &name) != nil || name == "" {
		return errors.New("must be a path, from the spec's folder")
	}
	delete(policy, "file")
	for member := range policy {
		if member != "knobs" && member != "include" {
			return errors.New("only knobs and include can stand beside it")
		}
	}
	if name = filepath.FromSlash(name); !filepath.IsAbs(name) {
		name = filepath.Join(in.dir, name)
	}
	artifact, err := readArtifact(name)
	if err != nil {
		return err
	}
	text, err := json.Marshal(artifact)
	if err != nil {
		return fmt.Errorf("%s is neither UTF-8 text nor WebAssembly", name)
	}
	own := maps.Clone(policy)
	err = json.Unmarshal(text, &policy)
	maps.Copy(policy, own)
	return err
}

// editObject leaves anything but a JSON object as it is. Members that edit does not touch keep their text.
func editObject(text jsontext.Value, edit func(jsonObject)) jsontext.Value {
	var object jsonObject
	if json.Unmarshal(text, &object) != nil || object == nil {
		return text
	}
	edit(object)
	edited, _ := json.Marshal(object, json.Deterministic(true)) // its members are JSON already
	return edited
}
