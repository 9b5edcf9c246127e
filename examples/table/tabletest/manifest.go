// Package tabletest is what the tests of the examples share. Each helper runs in the example's own folder.
package tabletest

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
)

var update = flag.Bool("update", false, "rewrite the files that are made from others")

// Parse reads a manifest that must be valid.
func Parse(t testing.TB, text []byte) *manifest.Manifest {
	m, err := manifest.Parse(text)
	require.NoError(t, err)
	return m
}

// CheckManifest checks that a manifest can go live as it is, that it holds the files in skill/, and that types.go
// is made from it. With -update it rewrites the last two.
func CheckManifest(t *testing.T, text []byte, id, version string) {
	m := Parse(t, text)
	assert.Empty(t, m.Warnings())
	assert.Equal(t, []string{id, version}, []string{m.ID, m.Version})

	var want []byte
	for line := range bytes.Lines(text) {
		for _, file := range m.Skills[0].Files {
			key := []byte(`"` + file.Path + `": `)
			if indent, rest, found := bytes.Cut(line, key); found {
				quoted, err := jsontext.AppendQuote(nil, Read(t, "skill/"+file.Path))
				require.NoError(t, err)
				line = bytes.Join([][]byte{indent, key, quoted, rest[bytes.LastIndexByte(rest, '"')+1:]}, nil)
			}
		}
		want = append(want, line...)
	}
	AssertFile(t, "manifest.json", want)
	types, err := surface.GoTypes(m, id)
	require.NoError(t, err)
	AssertFile(t, "types.go", types)
}

// Read returns a file that must exist.
func Read(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

// AssertFile checks a file that is made from others. With -update it rewrites it.
func AssertFile(t *testing.T, path string, want []byte) {
	if *update {
		require.NoError(t, os.WriteFile(path, want, 0o644))
	}
	assert.True(t, bytes.Equal(want, Read(t, path)), "%s is stale; run go generate", path)
}
