package dev

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/seatline/seatline/internal/masterkey"
)

// loadMasterKey makes the data folder's key on the first run.
func loadMasterKey(dir string) (ring masterkey.Ring, err error) {
	path := filepath.Join(dir, "master.key")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 {
		text = []byte(masterkey.Generate() + "\n")
		err = os.WriteFile(path, text, 0o600)
	}
	if err == nil {
		err = ring.UnmarshalText(text)
	}
	if err != nil {
		return ring, fmt.Errorf("%s: %w", path, err)
	}
	return ring, nil
}
