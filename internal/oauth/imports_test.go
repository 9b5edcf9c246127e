package oauth_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fosite brings dozens of modules with it, and must stay easy to replace.
func TestNoOtherPackageImportsFosite(t *testing.T) {
	importers := map[string]bool{}
	require.NoError(t, filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" && entry.IsDir():
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		for _, spec := range file.Imports {
			if strings.Contains(spec.Path.Value, "github.com/ory/") {
				importers[filepath.ToSlash(filepath.Dir(path))] = true
			}
		}
		return err
	}))
	assert.Equal(t, map[string]bool{"../../internal/oauth": true}, importers)
}
