package entry

import (
	"math/bits"

	"golang.org/x/mod/sumdb/tlog"
)

// Tree is the right edge of a Merkle tree: all that it takes to add a leaf or to find the root, in 63 hashes at most.
type Tree struct {
	Size int64
	// Edge has the roots of the full subtrees, the largest first.
	Edge []tlog.Hash
}

// Add appends a row's leaf, and returns the nodes that it completes, from the leaf up.
func (t *Tree) Add(body []byte) []tlog.Hash {
	nodes := []tlog.Hash{tlog.RecordHash(body)}
	for level := range bits.TrailingZeros64(^uint64(t.Size)) {
		last := len(t.Edge) - 1
		nodes, t.Edge = append(nodes, tlog.NodeHash(t.Edge[last], nodes[level])), t.Edge[:last]
	}
	t.Size, t.Edge = t.Size+1, append(t.Edge, nodes[len(nodes)-1])
	return nodes
}

// Root is the hash of a tree that is not empty.
func (t *Tree) Root() tlog.Hash {
	root := t.Edge[len(t.Edge)-1]
	for i := len(t.Edge) - 2; i >= 0; i-- {
		root = tlog.NodeHash(t.Edge[i], root)
	}
	return root
}

// LoadTree reads the edge of a stored tree.
func LoadTree(size int64, stored tlog.HashReader) (Tree, error) {
	var indexes []int64
	for level := bits.Len64(uint64(size)) - 1; level >= 0; level-- {
		if size>>level&1 == 1 {
			indexes = append(indexes, tlog.StoredHashIndex(level, size>>level-1))
		}
	}
	edge, err := stored.ReadHashes(indexes)
	return Tree{size, edge}, err
}
