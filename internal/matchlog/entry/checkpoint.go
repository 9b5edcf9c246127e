package entry

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// Checkpoint fixes a log's first Size rows. Its text is that of c2sp.org/tlog-checkpoint.
type Checkpoint struct {
	Origin string
	Size   int64
	Root   tlog.Hash
	// Note is the checkpoint with its signature.
	Note string
}

// SignCheckpoint signs a tree.
func (s Signer) SignCheckpoint(origin string, size int64, root tlog.Hash) (Checkpoint, error) {
	signed, err := note.Sign(&note.Note{Text: fmt.Sprintf("%s\n%d\n%s\n", origin, size, root)}, s)
	return Checkpoint{origin, size, root, string(signed)}, err
}

// ParseCheckpoint reads a signed note, and checks no signature.
func ParseCheckpoint(signed string) (Checkpoint, error) {
	lines := strings.SplitN(signed, "\n", 5)
	if len(lines) < 5 || lines[3] != "" {
		return Checkpoint{}, errors.New("a checkpoint is an origin, a size, a root, a blank line and a signature")
	}
	size, err := strconv.ParseInt(lines[1], 10, 64)
	if err != nil || size < 1 {
		return Checkpoint{}, errors.New("a checkpoint's second line is its size, from 1")
	}
	root, err := tlog.ParseHash(lines[2])
	if err != nil {
		return Checkpoint{}, errors.New("a checkpoint's third line is 32 bytes in base64")
	}
	return Checkpoint{lines[0], size, root, signed}, nil
}

// SignedBy reports whether a key signed the checkpoint, and may speak for its log.
func (c Checkpoint) SignedBy(key PublicKey) bool {
	_, err := note.Open([]byte(c.Note), note.VerifierList(key))
	return err == nil && strings.HasPrefix(c.Origin, key.Name()+"/")
}
