package dev

import (
	"io/fs"
	"os"
	"sync"
)

// watched remembers each path that was looked for through it, found or not, and can tell when one
// has changed. Asking by name needs no notifications, so it works on any file system, and for
// editors that save by renaming a new file over the old.
type watched struct {
	files fs.FS

	mu   sync.Mutex
	seen map[string]fs.FileInfo // nil where there was nothing
}

func watch(files fs.FS) *watched { return &watched{files: files, seen: map[string]fs.FileInfo{}} }

// Open notes the path before it is read, so that a save during the read counts as a change.
func (w *watched) Open(name string) (fs.File, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, known := w.seen[name]; !known {
		w.seen[name] = w.stat(name)
	}
	return w.files.Open(name)
}

// changed reports whether anything differs from the last time that it was asked.
func (w *watched) changed() (differs bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for name, before := range w.seen {
		w.seen[name] = w.stat(name)
		differs = differs || !same(before, w.seen[name])
	}
	return differs
}

func (w *watched) stat(name string) fs.FileInfo {
	if info, err := fs.Stat(w.files, name); err == nil {
		return info
	}
	return nil
}

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	// An embedded file has no identity to compare.
	replaced := a.Sys() != nil && !os.SameFile(a, b)
	return !replaced && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}
