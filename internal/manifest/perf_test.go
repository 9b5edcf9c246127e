package manifest_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
)

var workloads = []string{"chase", "rts", "bfs"}

// workload reads a manifest and its observations from perf/.
func workload(t testing.TB, name string) (*manifest.Manifest, [][]byte) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("../../perf", name, "manifest.json"))
	require.NoError(t, err)
	m, err := manifest.Parse(source)
	require.NoError(t, err)
	lines, err := os.ReadFile(filepath.Join("../../perf", name, "observations.jsonl"))
	require.NoError(t, err)
	return m, bytes.Split(bytes.TrimSpace(lines), []byte("\n"))
}

func TestWorkloadsPassUnchanged(t *testing.T) {
	for _, name := range workloads {
		m, observations := workload(t, name)
		require.Empty(t, m.Warnings())
		for _, observation := range observations {
			clean, violation := m.Observation.Clean(nil, observation)
			require.Nil(t, violation)
			require.Equal(t, string(observation), string(clean))
		}
	}
}
