package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/policyrunner/bundle"
)

// entryNames are where a folder's policy starts, in order of preference.
var entryNames = []string{"policy.ts", "policy.js", "index.ts", "index.js"}

// readArtifact reads a script, a module with those that it imports, a folder of modules, a WASM binary or an
// artifact as JSON. It leaves the verdict on what it read to Build.
func readArtifact(path string) (policyrunner.Artifact, error) {
	path, err := findEntry(path)
	if err != nil {
		return policyrunner.Artifact{}, err
	}
	data, err := readPolicyText(path)
	if err != nil {
		return policyrunner.Artifact{}, err
	}
	text, name := string(data), filepath.Base(path)
	switch extension := filepath.Ext(name); {
	case extension == ".wasm", strings.HasPrefix(text, "\x00asm"):
		return policyrunner.Artifact{Runtime: policyrunner.WASM, Code: base64.StdEncoding.EncodeToString(data)}, nil
	case extension == ".json":
		var artifact policyrunner.Artifact
		if err := json.Unmarshal(data, &artifact, json.RejectUnknownMembers(true)); err != nil {
			return policyrunner.Artifact{}, fmt.Errorf("%s is not an artifact: %w", path, err)
		}
		return artifact, nil
	case !bundle.ValidName(name), extension == ".js" && bundle.IsScript(text):
		return policyrunner.Artifact{Runtime: policyrunner.JS, Code: text}, nil
	}
	modules := bundle.Gather(name, func(module string) (string, bool) {
		data, err := readPolicyText(filepath.Join(filepath.Dir(path), filepath.FromSlash(module)))
		return string(data), err == nil
	})
	return policyrunner.Artifact{Runtime: policyrunner.JS, Modules: modules, Entry: name}, nil
}

// authorsFile names an error's file as it is on the disk: to the service, every plain script is policy.js.
func authorsFile(path string, artifact policyrunner.Artifact, file string) string {
	if entry, err := findEntry(path); err == nil && filepath.Ext(entry) != ".json" && artifact.Code != "" && file == policyrunner.ScriptName {
		return filepath.Base(entry)
	}
	return file
}

// findEntry gives the file at which a folder's policy starts, and any other path as it is.
func findEntry(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return path, err
	}
	for _, name := range entryNames {
		if _, err := os.Stat(filepath.Join(path, name)); err == nil {
			return filepath.Join(path, name), nil
		}
	}
	return "", fmt.Errorf("%s has none of %s: add one, or name the policy's file", path, strings.Join(entryNames, ", "))
}
