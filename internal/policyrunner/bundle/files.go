package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode"

	"github.com/evanw/esbuild/pkg/api"
)

// namespace keeps esbuild from taking a module's name for a path on the disk.
const namespace = "module"

var loaders = map[string]api.Loader{".js": api.LoaderJS, ".mjs": api.LoaderJS, ".ts": api.LoaderTS, ".mts": api.LoaderTS}

// ValidName reports whether a module may have this name.
func ValidName(name string) bool {
	_, known := loaders[path.Ext(name)]
	return known && len(name) <= MaxNameBytes && fs.ValidPath(name) &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(`\:<>`, r) })
}

// MaxNameBytes bounds a module's name.
const MaxNameBytes = 200

// lookup finds a module's text. It is called from several goroutines.
type lookup func(name string) (text string, ok bool)

func inMap(modules map[string]string) lookup {
	return func(name string) (string, bool) {
		text, ok := modules[name]
		return text, ok
	}
}

// files is all that a build can see: layers of modules, of which the first that has a name wins.
type files struct{ layers []lookup }

func (f *files) plugin() api.Plugin {
	return api.Plugin{Name: namespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^`}, f.resolve)
		build.OnLoad(api.OnLoadOptions{Filter: `^`}, f.load)
	}}
}

func (f *files) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	name := path.Join(path.Dir(args.Importer), args.Path)
	switch {
	case args.Kind != api.ResolveJSImportStatement:
		return api.OnResolveResult{}, errDynamic
	case len(args.With) > 0:
		return api.OnResolveResult{}, forbidden("import attributes are not allowed: every module is JavaScript or TypeScript")
	case !relative(args.Path):
		return api.OnResolveResult{}, forbidden(fmt.Sprintf(`%.200q is not a relative path: there are no packages, so import your own modules with "./"`, args.Path))
	case !fs.ValidPath(name):
		return api.OnResolveResult{}, forbidden(fmt.Sprintf("%.200q is outside the modules' root", args.Path))
	}
	for _, find := range f.layers {
		for _, candidate := range spellings(name) {
			if !ValidName(candidate) {
				continue
			}
			if text, ok := find(candidate); ok {
				return api.OnResolveResult{Path: candidate, Namespace: namespace, PluginData: source(text)}, nil
			}
		}
	}
	return api.OnResolveResult{}, fmt.Errorf("there is no JavaScript or TypeScript module named %.200q", name)
}

func relative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

// spellings lists the files that an import can mean, as TypeScript resolves it for a bundler.
func spellings(name string) []string {
	typed := name
	if stem, ok := strings.CutSuffix(name, "js"); ok {
		typed = stem + "ts"
	}
	return []string{name, typed, name + ".ts", name + ".js", path.Join(name, "index.ts"), path.Join(name, "index.js")}
}

// source is the text that resolve found. What esbuild finds by itself has none.
type source string

func (f *files) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	text, ok := args.PluginData.(source)
	if !ok {
		return api.OnLoadResult{}, errDynamic
	}
	loader := loaders[path.Ext(args.Path)]
	alone := api.Transform(string(text), api.TransformOptions{
		Sourcefile: args.Path, Loader: loader, Format: api.FormatESModule, MinifyWhitespace: true,
		LogOverride: dynamicImports,
	})
	if len(alone.Errors) > 0 {
		return api.OnLoadResult{Errors: []api.Message{{Detail: explain(alone.Errors[0]), Text: "refused", Location: alone.Errors[0].Location}}}, nil
	}
	return api.OnLoadResult{Contents: new(string(text) + ending), Loader: loader}, nil
}

// ending makes every file an ES module, in which module.require is not another name for require. Its comment
// overrules any earlier one, with a scheme that esbuild ignores.
const ending = "\n;export {};\n//# sourceMappingURL=none:\n"

// dynamicImports names esbuild's remarks on the imports that it cannot follow.
var dynamicImports = map[string]api.LogLevel{"unsupported-dynamic-import": api.LogLevelError, "unsupported-require-call": api.LogLevelError}
