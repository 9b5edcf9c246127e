package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matchlog/entry"
)

const maxTrustBytes = 1 << 20

// Trust is what a verifier knows from elsewhere than the file.
type Trust struct {
	// Keys, if there are any, are the only ones that may have signed.
	Keys []entry.PublicKey
	// Since is an earlier checkpoint, whose rows the file must begin with.
	Since *entry.Checkpoint
}

// ReadKeys reads the published list of keys, or verifiers, one a line.
func ReadKeys(from io.Reader) ([]entry.PublicKey, error) {
	text, err := readText(from)
	if err != nil {
		return nil, err
	}
	var list entry.KeyList
	if !strings.HasPrefix(text, "{") {
		for verifier := range strings.FieldsSeq(text) {
			list.Keys = append(list.Keys, entry.Key{Verifier: verifier})
		}
	} else if json.Unmarshal([]byte(text), &list, json.RejectUnknownMembers(true)) != nil {
		// That refuses a log too, whose own keys would pin nothing.
		return nil, errors.New(`it is not the published list of keys, {"keys":[{"verifier":…}]}`)
	}
	if len(list.Keys) == 0 {
		return nil, errors.New("it has no key")
	}
	return parseKeys(list.Keys)
}

func parseKeys(listed []entry.Key) (keys []entry.PublicKey, err error) {
	keys = make([]entry.PublicKey, len(listed))
	for i, key := range listed {
		if keys[i], err = entry.ParseKey(key.Verifier); err != nil {
			return nil, fmt.Errorf("key %d: %w", i+1, err)
		}
	}
	return keys, nil
}

// ReadCheckpoint reads a signed checkpoint, or takes it from an earlier export. It checks no signature.
func ReadCheckpoint(from io.Reader) (entry.Checkpoint, error) {
	in := bufio.NewReader(from)
	if start, _ := in.Peek(len(byteOrderMark) + 1); bytes.HasPrefix(bytes.TrimPrefix(start, byteOrderMark), []byte("{")) {
		_, c, err := newLines(in).header()
		return c, err
	}
	text, err := readText(in)
	if err != nil {
		return entry.Checkpoint{}, err
	}
	return entry.ParseCheckpoint(text + "\n")
}

// readText undoes what editors and shells do to a small file.
func readText(from io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxTrustBytes+1))
	if len(data) > maxTrustBytes {
		return "", fmt.Errorf("it is larger than %d MiB", maxTrustBytes>>20)
	}
	return strings.TrimSpace(strings.ReplaceAll(string(bytes.TrimPrefix(data, byteOrderMark)), "\r\n", "\n")), err
}
