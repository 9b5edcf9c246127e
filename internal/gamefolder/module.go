package gamefolder

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/policyrunner/bundle"
)

// maxFileBytes only bounds what is read. The service has the real limits.
const maxFileBytes = 16 << 20

const wasmFile = "game.wasm"

// present returns those of some files that the folder has.
func present(folder fs.FS, names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := fs.Stat(folder, name)
		return errors.Is(err, fs.ErrNotExist)
	})
}

func readModule(folder fs.FS) (*pb.Module, error) {
	found := present(folder, "game.ts", "game.js", wasmFile)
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
	modules = bundle.Gather(entry, func(name string) (string, bool) {
		text, err := readText(folder, name, maxFileBytes)
		// Gather tries several spellings of each import.
		if info, statErr := fs.Stat(folder, name); name == entry || statErr == nil && !info.IsDir() {
			failure = errors.Join(failure, err)
		}
		return text, err == nil
	})
	return modules, failure
}
