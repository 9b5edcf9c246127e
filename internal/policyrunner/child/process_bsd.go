//go:build unix && !linux

package child

import "os"

func executable() (string, error) { return os.Executable() }

// confine sets no limit on memory, because macOS would not enforce it.
func confine(uint64) error {
	lowerPriority(0)
	return nil
}
