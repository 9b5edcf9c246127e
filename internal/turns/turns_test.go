package turns

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAStudioUsesUpOnlyItsOwnTurns(t *testing.T) {
	var lines Lines
	done, err := lines.Take(t.Context(), "acme", 1)
	require.NoError(t, err)
	_, ok := lines.Try("acme", 1)
	assert.False(t, ok)
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = lines.Take(gone, "acme", 1)
	require.ErrorIs(t, err, context.Canceled)

	rivalDone, ok := lines.Try("rival", 1)
	require.True(t, ok)
	rivalDone()
	done()
	assert.Empty(t, lines.byStudio)
}
