package policyrunner

import (
	"encoding/json"
	"slices"

	"github.com/go-sourcemap/sourcemap"

	"github.com/seatline/seatline/internal/policyrunner/bundle"
)

// joined is the source map of files put end to end, in which no column moves. A bundle's is a standard one.
type joined struct {
	Parts []part `json:"parts"`
}

type part struct {
	File      string `json:"file"`
	FirstLine int    `json:"firstLine"`
}

// Origins leads from a place in a program's script to the place in its author's files. The map is parsed when
// it is first needed, which for most policies is never. It is used by one goroutine at a time.
type Origins struct {
	mapped   bool
	unread   []byte
	parts    []part
	consumer *sourcemap.Consumer
}

// Origins reads the program's source map.
func (p Program) Origins() *Origins {
	return &Origins{mapped: len(p.SourceMap) > 0, unread: p.SourceMap}
}

// Of maps a line and a column, counted from 1. It gives no file for code that the author did not write.
func (o *Origins) Of(line, column int) (file string, fileLine, fileColumn int) {
	if !o.mapped {
		return ScriptName, line, column
	}
	// An imported program's map can be anything, and the library trusts the indices in it.
	defer func() { _ = recover() }()
	if data := o.unread; data != nil {
		o.unread = nil
		var files joined
		if json.Unmarshal(data, &files) == nil && files.Parts != nil {
			o.parts = files.Parts[:min(len(files.Parts), maxIncludes+1)]
		} else {
			o.consumer, _ = sourcemap.Parse("", data)
		}
	}
	for _, p := range slices.Backward(o.parts) {
		if p.FirstLine <= line && bundle.ValidName(p.File) {
			return p.File, line - p.FirstLine + 1, column
		}
	}
	if o.consumer != nil {
		source, _, sourceLine, sourceColumn, _ := o.consumer.Source(line, column-1)
		if name := bundle.FileOf(source); name != "" {
			return name, sourceLine, sourceColumn + 1
		}
	}
	return "", 0, 0
}
