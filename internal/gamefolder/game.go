// Package gamefolder reads a hosted game as its author keeps it: manifest.json, the files of its
// skills under skills/, game.ts, game.js or game.wasm, and perhaps renderer.ts or renderer.js.
// It runs none of the game's code.
package gamefolder

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
)

// Game is a folder, ready to be uploaded.
type Game struct {
	Manifest *manifest.Manifest
	Module   *pb.Module
}

// Read returns a folder's game, or the problems of its manifest, its module's files and its renderer.
func Read(folder fs.FS) (Game, error) {
	m, manifestErr := Manifest(folder)
	module, moduleErr := readModule(folder)
	script, rendererErr := readRenderer(folder)
	if err := errors.Join(manifestErr, moduleErr, rendererErr); err != nil {
		return Game{}, err
	}
	module.Renderer = script
	return Game{m, module}, nil
}

// Stamped returns the game with a hash of its content after its version, so that each edit is a version of its own.
func (g Game) Stamped() (Game, error) {
	module, err := proto.MarshalOptions{Deterministic: true}.Marshal(g.Module)
	if err != nil {
		return Game{}, err
	}
	digest := sha256.Sum256(append(module, g.Manifest.JSON...))
	// The name is cut so that the whole fits the 64 characters of a version.
	version := fmt.Sprintf("%.53s+%x", g.Manifest.Version, digest[:5])
	g.Manifest, err = manifest.Parse(editMember(g.Manifest.JSON, "version", func(jsontext.Value) any { return version }))
	return g, err
}
