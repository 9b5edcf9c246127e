package gamefolder

import (
	"errors"
	"io/fs"

	"github.com/seatline/seatline/sdk/go/game/renderer"
)

// readRenderer returns the folder's renderer as one script, or nothing.
func readRenderer(folder fs.FS) (string, error) {
	switch found := present(folder, "renderer.ts", "renderer.js"); len(found) {
	case 0:
		return "", nil
	case 1:
		return renderer.Bundle(folder, found[0])
	}
	return "", errors.New("the folder has renderer.ts and renderer.js; keep only one")
}
