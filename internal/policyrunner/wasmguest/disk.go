package wasmguest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/seatline/seatline/internal/policyrunner/child"
)

const (
	draftPrefix = "draft-"
	// draftLife is far longer than a child may run, so an older draft belongs to a process that died.
	draftLife = time.Hour
)

// disk keeps one folder for each compiled module. Processes may share it, and any folder may vanish at any time.
type disk struct {
	dir   string
	limit int64
	child child.Limits
}

// buildID changes with the executable, because code that another build rewrote may count fuel differently.
func buildID() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	info, _ := debug.ReadBuildInfo()
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, info, file.Size(), file.ModTime().UnixNano()))), nil
}

// load has the child compile the module, unless its folder is there and sound.
func (d disk) load(ctx context.Context, key string, binary []byte, spec Spec) (*native, error) {
	folder := filepath.Join(d.dir, key)
	if n, err := loadNative(folder); err == nil {
		_ = os.Chtimes(folder, time.Time{}, time.Now()) // At worst it is evicted early.
		return n, nil
	}
	if err := os.MkdirAll(d.dir, 0o700); err != nil {
		return nil, err
	}
	draft, err := os.MkdirTemp(d.dir, draftPrefix)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(draft)
	if err := compileInChild(ctx, d.child, order{binary, spec, draft}); err != nil {
		return nil, err
	}
	n, err := loadNative(draft)
	if err != nil {
		return nil, fmt.Errorf("loading a compiled module: %w", err)
	}
	// The code is in memory now. If another process gets in the way, its folder is as good as ours.
	_ = os.RemoveAll(folder)
	_ = os.Rename(draft, folder)
	d.trim()
	return n, nil
}

// trim keeps the most recently loaded folders that fit in the limit.
func (d disk) trim() {
	var folders []fs.FileInfo
	entries, _ := os.ReadDir(d.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && (!strings.HasPrefix(info.Name(), draftPrefix) || time.Since(info.ModTime()) > draftLife) {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range folders {
		folder := filepath.Join(d.dir, info.Name())
		if total += footprint(folder); total > d.limit {
			_ = os.RemoveAll(folder)
		}
	}
}

// footprint has a floor, which bounds the number of folders and so the work of trim.
func footprint(folder string) (size int64) {
	const least = 256 << 10
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return max(size, least)
}
