// Package renderer makes the one script that the console draws a game with, out of a game's own modules.
// It is apart from package game, so that only those who use it link a bundler.
package renderer

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const namespace = "renderer"

var loaders = map[string]api.Loader{
	".js": api.LoaderJS, ".ts": api.LoaderTS, ".json": api.LoaderJSON, ".css": api.LoaderText,
	".svg": api.LoaderDataURL, ".png": api.LoaderDataURL,
}

// Bundle joins a JavaScript or TypeScript module that exports render with the files that it imports by relative
// paths. A style sheet is imported as its text, and an SVG or PNG image as a data: URL. It runs none of the code.
func Bundle(files fs.FS, entry string) (script string, err error) {
	result := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: fmt.Sprintf("import { render } from %q; globalThis.render = render;", "./"+entry), Sourcefile: "<entry>"},
		Banner: map[string]string{"js": `"use strict";`}, // as a module is
		Bundle: true, Format: api.FormatIIFE, Target: api.ES2022, Charset: api.CharsetUTF8,
		Plugins: []api.Plugin{{Name: namespace, Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				name, err := resolve(files, args)
				return api.OnResolveResult{Path: name, Namespace: namespace}, err
			})
			build.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				text, err := fs.ReadFile(files, args.Path)
				return api.OnLoadResult{Contents: new(string(text)), Loader: loaders[path.Ext(args.Path)]}, err
			})
		}}},
	})
	for _, problem := range result.Errors {
		place := entry
		if at := problem.Location; at != nil && strings.HasPrefix(at.File, namespace+":") {
			place = fmt.Sprintf("%s:%d:%d", strings.TrimPrefix(at.File, namespace+":"), at.Line, at.Column+1)
		}
		err = errors.Join(err, fmt.Errorf("%s: %s", place, problem.Text))
	}
	if err != nil {
		return "", fmt.Errorf("the renderer cannot be bundled:\n%w", err)
	}
	return string(result.OutputFiles[0].Contents), nil
}

func resolve(files fs.FS, args api.OnResolveArgs) (string, error) {
	name := path.Join(path.Dir(args.Importer), args.Path)
	if !strings.HasPrefix(args.Path, ".") || !fs.ValidPath(name) {
		return "", fmt.Errorf("%q is not a relative path among the renderer's files", args.Path)
	}
	for _, spelling := range []string{name, strings.TrimSuffix(name, ".js") + ".ts", name + ".js"} {
		if _, known := loaders[path.Ext(spelling)]; known {
			if _, err := fs.Stat(files, spelling); err == nil {
				return spelling, nil
			}
		}
	}
	return "", fmt.Errorf("there is no .js, .ts, .json, .css, .svg or .png file named %q", name)
}
