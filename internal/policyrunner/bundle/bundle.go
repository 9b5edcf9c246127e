package bundle

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Request names modules by clean, relative paths with forward slashes.
type Request struct {
	Modules map[string]string
	// Library has the files that an import finds when none of Modules has its name.
	Library map[string]string
	Entry   string
	// Exports are the entry's exports that become globals. One that it lacks is undefined.
	Exports []string
}

// Script is a bundle. The same request always gives the same bytes.
type Script struct{ Code, SourceMap []byte }

// Glue is the name, in a source map, of the code that sets the globals.
const Glue = "<exports>"

// Build bundles the entry with all that it imports.
func Build(req Request) (Script, *Problem) {
	result := build(req, &files{layers: []lookup{inMap(req.Modules), inMap(req.Library)}})
	if len(result.Errors) > 0 {
		return Script{}, explain(result.Errors[0])
	}
	var script Script
	for _, file := range result.OutputFiles {
		if strings.HasSuffix(file.Path, ".map") {
			script.SourceMap = file.Contents
		} else {
			script.Code = file.Contents
		}
	}
	return script, nil
}

func build(req Request, from *files) api.BuildResult {
	entry, _ := json.Marshal("./" + req.Entry) // A string always can be.
	glue := fmt.Sprintf("import * as entry from %s;\n", entry)
	for _, name := range req.Exports {
		quoted, _ := json.Marshal(name)
		glue += fmt.Sprintf("globalThis[%s] = entry[%[1]s];\n", quoted)
	}
	return api.Build(api.BuildOptions{
		Stdin:   &api.StdinOptions{Contents: glue, Sourcefile: Glue},
		Plugins: []api.Plugin{from.plugin()},
		Bundle:  true,
		Outfile: "bundle.js",
		Format:  api.FormatIIFE,
		Banner:  map[string]string{"js": `"use strict";`}, // as a module is
		Target:  target,
		// Not a browser, for which esbuild would define process.env.NODE_ENV.
		Platform:       api.PlatformNeutral,
		LegalComments:  api.LegalCommentsNone,
		Sourcemap:      api.SourceMapExternal,
		SourcesContent: api.SourcesContentExclude,
	})
}

// target is the newest syntax that QuickJS has. Decorators and using are rewritten to fit it.
const target = api.ES2023
