//go:build !race

package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// The race detector makes sync.Pool drop things at random, so this holds only without it.
func TestSuccessDoesNotAllocate(t *testing.T) {
	n, dst := node(t, shapes), make([]byte, 0, 1<<10)
	src := []byte(`{"parts":[{"s":"\u0041é","n":1.5e0,"kind":"b"}],"kind":"a"}`)
	require.Nil(t, n.Guard(src, nil))
	require.Zero(t, testing.AllocsPerRun(100, func() { _, _ = n.Clean(dst, src) }))
	for _, name := range workloads {
		m, observations := workload(t, name)
		require.Zero(t, testing.AllocsPerRun(100, func() { _ = m.Observation.Guard(observations[0], nil) }), name)
	}
}
