package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/sdk/go/game"
)

const (
	partialPrefix = ".partial-"
	maxOutputs    = 200_000
)

// outputName is one or two plain parts, which mean the same on every system.
var outputName = regexp.MustCompile(`^(\w[\w-]{0,63}/)?\w[\w.-]{0,127}$`)

// benchFolder is --out. Files arrive in a hidden folder within it, and move up once all are whole.
type benchFolder struct {
	dir  string
	made bool
}

// benchSaved is results that are on the disk.
type benchSaved struct {
	*results.Summary
	report string
}

// claimFolder finds out before anything is played whether its results can be written.
func claimFolder(dir string) (benchFolder, error) {
	entries, err := os.ReadDir(dir)
	folder := benchFolder{dir: dir, made: errors.Is(err, fs.ErrNotExist)}
	if len(entries) > 0 {
		return folder, fmt.Errorf("--out: %s is not empty (it has %s), and results are never mixed with other files; name a new folder", dir, entries[0].Name())
	} else if folder.made {
		err = os.MkdirAll(dir, 0o777)
	}
	var probe string
	if err == nil {
		probe, err = os.MkdirTemp(dir, partialPrefix)
	}
	if err != nil {
		return folder, fmt.Errorf("--out: %w", err)
	}
	return folder, os.Remove(probe)
}

// release takes back a folder that was made for nothing. Remove leaves one with anything in it.
func (f benchFolder) release() {
	if f.made {
		_ = os.Remove(f.dir)
	}
}

// save writes all of an export or none of it.
func (f benchFolder) save(next func() (*pb.ExportSeriesResponse, error)) (*benchSaved, error) {
	partial := filepath.Join(f.dir, partialPrefix+strings.ToLower(rand.Text()[:8]))
	if err := os.MkdirAll(partial, 0o777); err != nil {
		return nil, err
	}
	defer os.RemoveAll(partial)
	if err := receiveFiles(partial, next); err != nil {
		return nil, err
	}
	dir, err := f.moveUp(partial)
	if err != nil {
		return nil, err
	}
	summary, err := readResults(dir)
	if err != nil {
		return nil, fmt.Errorf("the files are written, but give no verdict: %w", err)
	}
	return &benchSaved{summary, filepath.Join(dir, results.ReportFile)}, nil
}

// moveUp gives the results a folder of their own if other files have come during the run.
func (f benchFolder) moveUp(partial string) (string, error) {
	if others, err := os.ReadDir(f.dir); err != nil || len(others) > 1 {
		apart := filepath.Join(f.dir, strings.Replace(filepath.Base(partial), partialPrefix, "results-", 1))
		return apart, os.Rename(partial, apart)
	}
	entries, err := os.ReadDir(partial)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(partial, entry.Name()), filepath.Join(f.dir, entry.Name())))
	}
	return f.dir, err
}

// receiveFiles trusts no name: each must be plain, new, and within dir.
func receiveFiles(dir string, next func() (*pb.ExportSeriesResponse, error)) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	part, err := next()
	for files := 0; err == nil; files++ {
		name := part.GetName()
		if !outputName.MatchString(name) || files == maxOutputs {
			return fmt.Errorf("the service sent a file that is refused, named %.80q", name)
		}
		var file *os.File
		if err = root.MkdirAll(filepath.Dir(name), 0o777); err == nil {
			file, err = root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		}
		if err != nil {
			return err
		}
		for size := 0; err == nil && part.GetName() == name; {
			if size += len(part.GetData()); size > game.MaxReplayBytes {
				err = fmt.Errorf("the service sent more than %d MiB of %s", game.MaxReplayBytes>>20, name)
			} else if _, err = file.Write(part.GetData()); err == nil {
				part, err = next()
			}
		}
		if closeErr := file.Close(); closeErr != nil {
			return closeErr
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
