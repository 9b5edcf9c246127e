package logfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matchlog/entry"
)

// takeRow says why a line is not the log's next row.
func (v *verifier) takeRow(line []byte) error {
	row, err := v.open(line)
	if err != nil {
		return err
	}
	if err := cmp.Or(v.checkPlace(row), v.checkMeaning(row), v.checkSealed(row)); err != nil {
		return err
	}
	switch {
	case row.Amends != nil:
		v.Amendments++
	case row.Result.Part == 1:
		v.Matches++
		fallthrough
	default:
		v.Entries++
	}
	if row.KeyID != v.prev.KeyID {
		v.Keys = append(v.Keys, row.KeyID)
	}
	v.tree.Add(row.Body)
	v.prev = row
	return nil
}

// open returns a line's row if a trusted key signed it.
func (v *verifier) open(line []byte) (row entry.Signed, err error) {
	if json.Unmarshal(line, &row, json.RejectUnknownMembers(true)) != nil || row.Body.Canonicalize() != nil {
		return row, errors.New("it was cut or changed: the line is not JSON with a row, a digest and a sig")
	}
	if entry.Digest(row.Body) != row.Digest {
		return row, errors.New("it was changed: its digest does not fit it")
	}
	if json.Unmarshal(row.Body, &row.Row) != nil {
		return row, errors.New("it was changed: it does not have the members of a row")
	}
	key := v.keyIndex(row.KeyID)
	if key < 0 {
		return row, fmt.Errorf("its key, %.32q, is not among %s", row.KeyID, v.whoseKeys())
	}
	if !v.keys[key].Signed(row.Digest, row.Sig) {
		return row, errors.New("it was changed: its signature does not fit it")
	}
	return row, nil
}

func (v *verifier) checkPlace(row entry.Signed) error {
	switch want := v.tree.Size; {
	case row.Log != v.Checkpoint.Origin:
		return fmt.Errorf("it is from another log, %.200q", row.Log)
	case row.Index > want:
		return fmt.Errorf("it was dropped or moved: row %d is in its place", row.Index)
	case row.Index < want:
		return fmt.Errorf("row %d is repeated in its place", row.Index)
	case want >= v.Checkpoint.Size:
		return fmt.Errorf("it lies past the file's checkpoint, which has %d rows", v.Checkpoint.Size)
	case row.PrevDigest != v.prev.Digest:
		return errors.New("the chain is broken: it does not follow the row before it, so one of the two is from another history")
	case row.KeyID != v.prev.KeyID && slices.Contains(v.Keys, row.KeyID):
		return fmt.Errorf("its key, %s, had been retired", row.KeyID)
	}
	return nil
}

// partsDue reports whether the last row's match has more entries.
func (v *verifier) partsDue() bool {
	return v.prev.Result != nil && v.prev.Result.Part < v.prev.Result.Parts
}

// checkMeaning holds a signer to the rules that ratings rely on.
func (v *verifier) checkMeaning(row entry.Signed) error {
	result, amends := row.Result, row.Amends
	switch {
	case (result == nil) == (amends == nil):
		return errors.New("it must be an entry or an amendment")
	case v.partsDue() && (result == nil || row.Match != v.prev.Match || result.Part != v.prev.Result.Part+1 || result.Parts != v.prev.Result.Parts):
		return errors.New("the match before it lacks an entry")
	case result != nil && !v.partsDue() && (result.Part != 1 || result.Parts < 1):
		return errors.New("its match lacks its first entry")
	case result != nil && row.Verdict.Rated && !result.Ratable():
		return errors.New("it rates a match that can never be rated")
	case amends != nil && (amends.First < 0 || amends.Count < 1 || amends.First > row.Index-int64(amends.Count)):
		return errors.New("it amends rows that do not come before it")
	}
	return nil
}

func (v *verifier) checkSealed(row entry.Signed) error {
	if row.Sealed == nil {
		return nil
	}
	if row.Result == nil || row.Sealed.Canonicalize() != nil || entry.Digest(row.Sealed) != row.Result.Sealed {
		return errors.New("its sealed part was changed")
	}
	v.Sealed++
	return nil
}
