package main

import (
	"fmt"
	"io"
	"os"

	"github.com/seatline/seatline/internal/gamefolder"
	"github.com/seatline/seatline/internal/manifest"
)

type lintCmd struct {
	File string `arg:"" help:"The manifest, as JSON, or a game's folder."`
}

func (c *lintCmd) Run() error { return c.lint(os.Stdout) }

func (c *lintCmd) lint(out io.Writer) error {
	m, err := readManifest(c.File)
	if err != nil {
		return err
	}
	warnings := m.Warnings()
	for _, warning := range warnings {
		fmt.Fprintln(out, "warning:", warning)
	}
	_, err = fmt.Fprintf(out, "ok: %s version %q, %s, %s, %s\n", m.ID, m.Version,
		counted(len(m.Roles.Values), "role"), counted(len(m.Intents), "intent"), counted(len(warnings), "warning"))
	return err
}

// readManifest reads and checks a manifest, or that of a game's folder. A refusal names the file, and then each problem on its own line.
func readManifest(path string) (*manifest.Manifest, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return gamefolder.Manifest(os.DirFS(path))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// One byte past the limit is enough for Parse to refuse a file of any size.
	data, err := io.ReadAll(io.LimitReader(file, manifest.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	m, err := manifest.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid manifest:\n%w", path, err)
	}
	return m, nil
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
