package gamefolder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

const manifestFile = "manifest.json"

// Manifest reads and checks a folder's manifest, with the folder's skills after those that it declares itself.
func Manifest(folder fs.FS) (*manifest.Manifest, error) {
	data, err := readFile(folder, manifestFile, manifest.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the folder has no " + manifestFile)
	} else if err != nil {
		return nil, err
	}
	skills, err := readSkills(folder)
	if err != nil {
		return nil, err
	}
	if len(skills) > 0 {
		data = editMember(data, "skills", func(declared jsontext.Value) any {
			var list []jsontext.Value
			if declared != nil && (declared.Kind() != '[' || json.Unmarshal(declared, &list, jsontext.AllowDuplicateNames(true)) != nil) {
				return declared
			}
			return append(list, skills...)
		})
	}
	m, err := manifest.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid manifest:\n%w", manifestFile, err)
	}
	return m, nil
}

// editMember replaces or adds one member of a JSON object, and keeps the order of the rest. Text
// that is no such object comes back as it was, for manifest.Parse to say where it is wrong.
func editMember(data []byte, name string, edit func(old jsontext.Value) any) []byte {
	lenient := jsontext.AllowDuplicateNames(true)
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	if value := jsontext.Value(text); !value.IsValid(lenient) || value.Kind() != '{' {
		return data
	}
	// The text is valid, so no read can fail.
	decoder := jsontext.NewDecoder(bytes.NewReader(text), lenient)
	_, _ = decoder.ReadToken()
	var old jsontext.Value
	start, before, after := int(decoder.InputOffset()), fmt.Sprintf("%q:", name), ""
	for decoder.PeekKind() != '}' && old == nil {
		key, _ := decoder.ReadToken()
		found := key.String() == name
		value, _ := decoder.ReadValue()
		if after = ","; found {
			old, start, before, after = value.Clone(), int(decoder.InputOffset())-len(value), "", ""
		}
	}
	edited, err := json.Marshal(edit(old), lenient)
	if err != nil {
		return data
	}
	return slices.Concat(text[:start], []byte(before), edited, []byte(after), text[start+len(old):])
}

func readFile(folder fs.FS, name string, limit int) ([]byte, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, limit>>20)
	}
	return data, err
}

func readText(folder fs.FS, name string, limit int) (string, error) {
	data, err := readFile(folder, name, limit)
	if err == nil && !utf8.Valid(data) {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as that, or move it out of the game", name)
	}
	return string(data), err
}
