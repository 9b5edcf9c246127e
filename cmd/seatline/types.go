package main

import (
	"os"

	"github.com/alecthomas/kong"

	"github.com/seatline/seatline/internal/surface"
)

type typesCmd struct {
	File    string `arg:"" help:"The manifest, as JSON, or a game's folder."`
	Lang    string `enum:"ts,go" default:"ts" help:"The language to write: ts or go."`
	Package string `default:"game" placeholder:"NAME" help:"The name of the Go package (default: game)."`
	Out     string `placeholder:"FILE" help:"Write to this file, not to standard output."`
}

func (c *typesCmd) Run(command *kong.Context) error {
	m, err := readManifest(c.File)
	if err != nil {
		return err
	}
	var source []byte
	if c.Lang == "ts" {
		source = []byte(surface.TypeScript(m))
	} else if source, err = surface.GoTypes(m, c.Package); err != nil {
		return err
	}
	if c.Out != "" {
		return os.WriteFile(c.Out, source, 0o644)
	}
	_, err = command.Stdout.Write(source)
	return err
}
