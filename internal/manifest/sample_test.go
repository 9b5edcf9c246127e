package manifest_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestASampleFitsItsSchema(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := node(t, drawSchema(t, 3))
		value, whole := n.Sample(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), 1<<20)
		require.True(t, whole)
		require.Nil(t, n.Guard(value, nil), "%s", value)
	})
}
