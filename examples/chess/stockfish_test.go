//go:build stockfish

package chess

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStockfishBeatsTheSearch(t *testing.T) {
	_, err := installed().bestMove(smothered)
	require.NoError(t, err)
	assert.Greater(t, score(t, "stockfish", "search"), 0.9)
}

func TestStockfishGivesTheSameMoveInEveryProcess(t *testing.T) {
	fen := after(t, "e4 c5 Nf3 d6").board.FEN()
	want, err := installed().bestMove(fen)
	require.NoError(t, err)
	var asking sync.WaitGroup
	for range keptProcesses + 1 {
		asking.Go(func() {
			got, err := installed().bestMove(fen)
			assert.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
	asking.Wait()
}
