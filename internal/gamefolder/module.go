package gamefolder

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// maxFileBytes only bounds what is read. The service has the real limits.
const maxFileBytes = 16 << 20

const wasmFile = "game.wasm"

func readModule(folder fs.FS) (*pb.Module, error) {
	var found []string
	for _, name := range []string{"game.ts", "game.js", wasmFile} {
		if _, err := fs.Stat(folder, name); !errors.Is(err, fs.ErrNotExist) {
			found = append(found, name)
		}
	}
	switch {
	case len(found) == 0:
		return nil, errors.New("the folder has no game.ts, game.js or game.wasm; add one that exports createGame and createBot")
	case len(found) > 1:
		return nil, fmt.Errorf("the folder has %s; keep only the one that is the game", strings.Join(found, " and "))
	case found[0] == wasmFile:
		binary, err := readFile(folder, wasmFile, maxFileBytes)
		return &pb.Module{Runtime: "wasm", Code: base64.StdEncoding.EncodeToString(binary)}, err
	}
	modules, err := readImported(folder, found[0])
	return &pb.Module{Runtime: "js", Modules: modules, Entry: found[0]}, err
}

// readImported returns the entry and what it imports, so that nothing else in the folder is uploaded.
// Bad syntax and bad imports are left for the service, which reports them with their place.
func readImported(folder fs.FS, entry string) (modules map[string]string, failure error) {
	modules = map[string]string{}
	var mu sync.Mutex
	api.Build(api.BuildOptions{
		EntryPoints: []string{"./" + entry}, Bundle: true, Format: api.FormatESModule, LogLevel: api.LogLevelSilent,
		Plugins: []api.Plugin{{Name: "folder", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				if file := resolve(folder, args.Importer, args.Path); file != "" {
					return api.OnResolveResult{Path: file, Namespace: "folder"}, nil
				}
				return api.OnResolveResult{External: true}, nil
			})
			build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				text, err := readText(folder, args.Path, maxFileBytes)
				mu.Lock()
				defer mu.Unlock()
				modules[args.Path], failure = text, errors.Join(failure, err)
				return api.OnLoadResult{Contents: &text, Loader: api.LoaderDefault}, nil
			})
		}}},
	})
	return modules, failure
}

// resolve finds the file of a relative import inside the folder, or nothing.
func resolve(folder fs.FS, importer, specifier string) string {
	if !strings.HasPrefix(specifier, ".") {
		return ""
	}
	base := path.Join(path.Dir(importer), specifier)
	for _, file := range []string{base, base + ".ts", base + ".js", strings.TrimSuffix(base, ".js") + ".ts", base + "/index.ts", base + "/index.js"} {
		if info, err := fs.Stat(folder, file); err == nil && !info.IsDir() {
			return file
		}
	}
	return ""
}
