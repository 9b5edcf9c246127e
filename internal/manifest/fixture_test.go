package manifest_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
)

// full has every member, mode and type of node.
//
//go:embed testdata/full.json
var full string

// edited is the full manifest with the first of each old text replaced by its new one.
func edited(t require.TestingT, oldNew ...string) string {
	source := full
	for i := 0; i < len(oldNew); i += 2 {
		require.Contains(t, source, oldNew[i])
		source = strings.Replace(source, oldNew[i], oldNew[i+1], 1)
	}
	return source
}

func parse(t require.TestingT, source string) *manifest.Manifest {
	m, err := manifest.Parse([]byte(source))
	require.NoError(t, err)
	return m
}

// withView puts a schema where any node may stand, and no agent reads it.
func withView(t require.TestingT, schema string) string {
	return edited(t, `{"t": "obj", "fields": {"banner": {"t": "str", "maxLength": 200}}}`, schema)
}

func node(t require.TestingT, schema string) *manifest.Node {
	return parse(t, withView(t, schema)).View
}

func problems(t testing.TB, source string) manifest.Problems {
	t.Helper()
	m, err := manifest.Parse([]byte(source))
	require.Nil(t, m)
	var found manifest.Problems
	require.ErrorAs(t, err, &found)
	requireUseful(t, found)
	return found
}

func requireUseful(t testing.TB, found manifest.Problems) {
	t.Helper()
	require.Len(t, strings.Split(found.Error(), "\n"), len(found), "one line each")
	for _, p := range found {
		require.NotEmpty(t, p.Path)
		require.NotEmpty(t, p.Cause)
		require.NotEmpty(t, p.Fix)
	}
}

// requireProblem wants just one problem, at this path, that says this in its cause or its fix.
func requireProblem(t *testing.T, source, path, says string) {
	t.Helper()
	found := problems(t, source)
	require.Len(t, found, 1, found.Error())
	require.Equal(t, path, found[0].Path)
	require.Contains(t, found[0].String(), says)
}
