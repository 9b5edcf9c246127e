package entry_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/seatline/seatline/internal/matchlog/entry"
)

func TestTheEdgeAgreesWithAWholeTree(t *testing.T) {
	var stored []tlog.Hash
	read := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
		for _, i := range indexes {
			hashes = append(hashes, stored[i])
		}
		return hashes, nil
	})
	var tree entry.Tree
	for n := range int64(300) {
		leaf := fmt.Append(nil, n)
		nodes, err := tlog.StoredHashes(n, leaf, read)
		require.NoError(t, err)
		require.Equal(t, nodes, tree.Add(leaf))
		stored = append(stored, nodes...)

		root, err := tlog.TreeHash(n+1, read)
		require.NoError(t, err)
		require.Equal(t, root, tree.Root())
		loaded, err := entry.LoadTree(n+1, read)
		require.NoError(t, err)
		require.Equal(t, tree, loaded)
	}
}
