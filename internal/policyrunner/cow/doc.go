// Package cow starts many WebAssembly memories from one image.
//
// On Linux they share the image's pages until they write to them, so an instance costs only what it changes.
// Elsewhere each gets a copy. Diff and Patch carry such changes to another process.
package cow

import "github.com/tetratelabs/wazero/experimental"

// Image is the contents of a memory at one moment. It is safe for concurrent use.
type Image interface {
	// Memory returns a private memory that starts as the image and can grow to limit bytes.
	// The limit must be no less than the image's size. Free may be called more than once.
	Memory(limit int) (experimental.LinearMemory, error)
	// Close frees the image. Memories made from it stay usable.
	Close() error
}
