package logfile

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/seatline/seatline/internal/matchlog/entry"
)

// NoRow is the Row of a failure that is no single row's.
const NoRow = -1

// Failure is the first thing that is wrong with a file.
type Failure struct {
	// Line counts from 1. It is 0 if the file as a whole is at fault.
	Line int64 `json:"line,omitzero"`
	// Row is the index of the first row that is not as it was signed.
	Row int64  `json:"row"`
	Why string `json:"why"`
}

func (f *Failure) Error() string {
	switch {
	case f.Row != NoRow && f.Line > 0:
		return fmt.Sprintf("row %d (line %d): %s", f.Row, f.Line, f.Why)
	case f.Row != NoRow:
		return fmt.Sprintf("row %d: %s", f.Row, f.Why)
	case f.Line > 0:
		return fmt.Sprintf("line %d: %s", f.Line, f.Why)
	}
	return f.Why
}

func fail(format string, args ...any) error {
	return &Failure{Row: NoRow, Why: fmt.Sprintf(format, args...)}
}

// Report describes a file that is sound.
type Report struct {
	Checkpoint                   entry.Checkpoint
	Matches, Entries, Amendments int64
	// Sealed counts the private parts that the file has. Each fits its entry.
	Sealed int64
	// Keys are the ids of those that signed, in order. The last signed the checkpoint.
	Keys []string
	// Pinned says that they were the Trust's, and not the file's own.
	Pinned bool
}

// verifier is all that is remembered from one row to the next.
type verifier struct {
	Report
	keys  []entry.PublicKey
	since *entry.Checkpoint
	tree  entry.Tree
	prev  entry.Signed
}

// Verify checks a file. One that is not sound gives a *Failure; any other error is the reader's.
func Verify(from io.Reader, trust Trust) (Report, error) {
	file := newLines(from)
	v, err := begin(file, trust)
	if err != nil {
		return Report{}, err
	}
	for {
		line, err := file.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Report{}, err
		}
		index := v.tree.Size
		if err := v.takeRow(line); err != nil {
			return Report{}, &Failure{Line: file.number, Row: index, Why: err.Error()}
		}
		if v.since != nil && v.tree.Size == v.since.Size && v.tree.Root() != v.since.Root {
			return Report{}, fail("history was rewritten: rows 0 to %d are not those of the earlier checkpoint, although they are well signed", index)
		}
	}
	if err := v.end(); err != nil {
		return Report{}, err
	}
	return v.Report, nil
}

func begin(file *lines, trust Trust) (*verifier, error) {
	h, c, err := file.header()
	if err != nil {
		return nil, err
	}
	v := &verifier{Report: Report{Checkpoint: c, Pinned: len(trust.Keys) > 0}, keys: trust.Keys, since: trust.Since}
	if !v.Pinned {
		if v.keys, err = parseKeys(h.Keys); err != nil {
			return nil, &Failure{Line: file.number, Row: NoRow, Why: err.Error()}
		}
	}
	switch since := v.since; {
	case !slices.ContainsFunc(v.keys, c.SignedBy):
		return nil, &Failure{Line: file.number, Row: NoRow, Why: "the checkpoint was changed, or none of " + v.whoseKeys() + " signed it"}
	case since == nil:
	case since.Origin != c.Origin:
		return nil, fail("the file is of the log %.200q, and the earlier checkpoint of %.200q", c.Origin, since.Origin)
	case !slices.ContainsFunc(v.keys, since.SignedBy):
		return nil, fail("the earlier checkpoint was changed, or none of %s signed it", v.whoseKeys())
	case since.Size > c.Size:
		return nil, fail("the log was rolled back, or the file is an older export: it has %d rows, and the earlier checkpoint has %d", c.Size, since.Size)
	}
	return v, nil
}

func (v *verifier) whoseKeys() string {
	if v.Pinned {
		return "the pinned keys"
	}
	return "the file's keys"
}

func (v *verifier) end() error {
	switch c := v.Checkpoint; {
	case v.tree.Size < c.Size:
		return &Failure{Row: v.tree.Size, Why: fmt.Sprintf("it is missing: the file was cut off after %d of the %d rows that its checkpoint has", v.tree.Size, c.Size)}
	case v.tree.Root() != c.Root:
		return fail("history was rewritten: the rows are well signed, but they are not those of the checkpoint")
	case v.partsDue():
		return &Failure{Row: v.tree.Size, Why: "it is missing: the log ends amid a match's entries"}
	case !c.SignedBy(v.keys[v.keyIndex(v.prev.KeyID)]):
		return fail("the checkpoint is not signed by the key that signed the last row")
	}
	return nil
}

func (v *verifier) keyIndex(id string) int {
	return slices.IndexFunc(v.keys, func(k entry.PublicKey) bool { return k.ID == id })
}
