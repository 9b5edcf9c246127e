package logfile_test

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/matchlog/logfile"
)

const authority, origin = "seatline/acme", "seatline/acme/tag"

func private(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

func signer(t testing.TB, seed byte) entry.Signer {
	s, err := entry.NewSigner(authority, private(seed))
	require.NoError(t, err)
	return s
}

// written is a file's lines: the header, and then row i at i+1.
type written struct {
	lines      []string
	checkpoint entry.Checkpoint
}

func (w written) text() string { return strings.Join(w.lines, "") }

// write signs matches of two entries. Edit can change a row before it is signed, and the seed of its key, which is 1.
func write(t testing.TB, size int64, edit func(row *entry.Row, seed *byte)) written {
	var tree entry.Tree
	var last entry.Signed
	var rows []entry.Signed
	var keys []entry.Key
	var seed byte
	for i := range size {
		sealed := fmt.Appendf(nil, `{"owner":"o","salt":"%d"}`, i)
		row := entry.Row{
			Log: origin, Index: i, PrevDigest: last.Digest, Match: fmt.Sprint("m_", i/2), Verdict: entry.Verdict{Rated: true, Weight: 1},
			Result: &entry.Result{Part: int(i%2 + 1), Parts: 2, Outcome: "loss", AttestedBy: "server", Sealed: entry.Digest(sealed)},
		}
		if seed = 1; edit != nil {
			edit(&row, &seed)
		}
		var err error
		last, err = signer(t, seed).SignRow(row)
		require.NoError(t, err)
		if last.Result != nil {
			last.Sealed = sealed
		}
		tree.Add(last.Body)
		key, _ := entry.NewKey(authority, private(seed).Public().(ed25519.PublicKey))
		rows, keys = append(rows, last), slices.Compact(append(keys, key))
	}
	c, err := signer(t, seed).SignCheckpoint(origin, size, tree.Root())
	require.NoError(t, err)
	var file strings.Builder
	w, err := logfile.NewWriter(&file, c, keys)
	require.NoError(t, errors.Join(err, w.Write(rows...), w.Flush()))
	return written{slices.Collect(strings.Lines(file.String())), c}
}

func at(index int64, edit func(*entry.Row, *byte)) func(*entry.Row, *byte) {
	return func(row *entry.Row, seed *byte) {
		if row.Index == index {
			edit(row, seed)
		}
	}
}

func win(row *entry.Row, _ *byte) { row.Result.Outcome = "win" }

func verify(text string, trust logfile.Trust) (logfile.Report, error) {
	return logfile.Verify(strings.NewReader(text), trust)
}

func TestEveryChangeDropMoveAndCutIsNamed(t *testing.T) {
	const size = 6
	good := write(t, size, nil)
	for i := range size {
		line, forged := good.lines[i+1], write(t, size, at(int64(i), win)).lines[i+1]
		with := func(other ...string) []string { return slices.Concat(good.lines[:i+1], other, good.lines[i+2:]) }
		forgedStart, _, _ := strings.Cut(forged, `"sig"`)
		_, trueEnd, _ := strings.Cut(line, `"sig"`)
		cases := map[string][]string{
			"its digest does not fit":    with(strings.Replace(line, "loss", "win", 1)),
			"its signature does not fit": with(forgedStart + `"sig"` + trueEnd),
			"sealed part was changed":    with(strings.Replace(line, `"owner":"o"`, `"owner":"p"`, 1)),
			"cut or changed":             append(slices.Clone(good.lines[:i+1]), line[:len(line)/2]),
			"cut off":                    good.lines[:i+1],
		}
		if i < size-1 {
			cases["dropped"] = with()
			cases["moved"] = slices.Concat(good.lines[:i+1], []string{good.lines[i+2], line}, good.lines[i+3:])
		}
		if i > 0 {
			cases["repeated"] = with(good.lines[i], line)
		}
		for why, lines := range cases {
			_, err := verify(strings.Join(lines, ""), logfile.Trust{})
			failure, is := errors.AsType[*logfile.Failure](err)
			require.True(t, is, "row %d, %s: %v", i, why, err)
			assert.EqualValues(t, i, failure.Row, why)
			assert.Contains(t, failure.Why, why)
		}
	}
}

func TestWhatOnlyTheKeysHolderCanForge(t *testing.T) {
	good := write(t, 6, nil)
	splice := func(from written, i int) string {
		return strings.Join(slices.Concat(good.lines[:i+1], from.lines[i+1:i+2], good.lines[min(i+2, 7):]), "")
	}
	edited := func(index int64, edit func(*entry.Row, *byte)) string { return write(t, 6, at(index, edit)).text() }
	for why, text := range map[string]string{
		"row 3 (line 5): the chain is broken":  splice(write(t, 6, at(2, win)), 2),
		"not those of the checkpoint":          splice(write(t, 6, at(5, win)), 5),
		"row 6 (line 8): it lies past":         splice(write(t, 8, nil), 6),
		"row 5: it is missing: the log ends":   write(t, 5, nil).text(),
		"row 2 (line 4): it is from another":   edited(2, func(r *entry.Row, _ *byte) { r.Log = authority + "/chess" }),
		"had been retired":                     edited(2, func(_ *entry.Row, seed *byte) { *seed = 2 }),
		"row 3 (line 5): the match before it":  edited(3, func(r *entry.Row, _ *byte) { r.Match = "m_other" }),
		"row 2 (line 4): its match lacks":      edited(2, func(r *entry.Row, _ *byte) { r.Result.Part = 2 }),
		"row 2 (line 4): it rates a match":     edited(2, func(r *entry.Row, _ *byte) { r.Result.SameOwnerOpposed = true }),
		"row 2 (line 4): it must be an entry":  edited(2, func(r *entry.Row, _ *byte) { r.Result = nil }),
		"row 2 (line 4): it amends rows that ": edited(2, func(r *entry.Row, _ *byte) { r.Result, r.Amends = nil, &entry.Amendment{First: 1, Count: 2} }),
	} {
		_, err := verify(text, logfile.Trust{})
		assert.ErrorContains(t, err, why)
	}
}

// Each of these files is sound by itself. Only what the verifier brings shows the fault.
func TestTrust(t *testing.T) {
	earlier, keys := write(t, 4, nil).checkpoint, []entry.PublicKey{signer(t, 1).PublicKey}
	trust := logfile.Trust{Keys: keys, Since: &earlier}
	for why, file := range map[string]written{
		"none of the pinned keys signed it": write(t, 6, func(_ *entry.Row, seed *byte) { *seed = 9 }),
		"is not among the pinned keys":      write(t, 6, at(0, func(_ *entry.Row, seed *byte) { *seed = 9 })),
		"history was rewritten":             write(t, 6, at(1, win)),
		"rolled back":                       write(t, 2, nil),
	} {
		report, err := verify(file.text(), logfile.Trust{})
		require.NoError(t, err)
		assert.False(t, report.Pinned)
		_, err = verify(file.text(), trust)
		assert.ErrorContains(t, err, why)
	}
	for _, size := range []int64{4, 6} {
		report, err := verify(write(t, size, nil).text(), trust)
		require.NoError(t, err)
		assert.True(t, report.Pinned)
	}
	foreign, err := signer(t, 1).SignCheckpoint(authority+"/chess", 4, earlier.Root)
	require.NoError(t, err)
	_, err = verify(write(t, 6, nil).text(), logfile.Trust{Since: &foreign})
	assert.ErrorContains(t, err, "chess")
}

func TestFilesAsEditorsAndShellsLeaveThem(t *testing.T) {
	good := write(t, 4, nil)
	windows := func(text string) io.Reader {
		return strings.NewReader("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n")
	}
	key, _ := entry.NewKey(authority, private(1).Public().(ed25519.PublicKey))
	list, _ := json.Marshal(entry.KeyList{Keys: []entry.Key{key}})
	want, err := verify(good.text(), logfile.Trust{Keys: []entry.PublicKey{signer(t, 1).PublicKey}})
	require.NoError(t, err)
	for keysText, sinceText := range map[string]string{key.Verifier: good.checkpoint.Note, string(list): good.text()} {
		keys, err := logfile.ReadKeys(windows(keysText))
		require.NoError(t, err)
		since, err := logfile.ReadCheckpoint(windows(sinceText))
		require.NoError(t, err)
		got, err := logfile.Verify(windows(good.text()), logfile.Trust{Keys: keys, Since: &since})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}

	for text, why := range map[string]string{
		"": "empty", "\xff\xfe{\x00": "UTF-16", good.lines[1]: "not the header", strings.Repeat("x", 17<<20): "longer than",
		strings.Replace(good.text(), `"version":1`, `"version":2`, 1): "version 2",
		strings.Replace(good.text(), `\n4\n`, `\n2\n`, 1):             "checkpoint was changed",
	} {
		_, err := verify(text, logfile.Trust{})
		assert.ErrorContains(t, err, why)
	}
	for text, why := range map[string]string{" ": "no key", "x": "key 1", good.lines[0]: "not the published list"} {
		_, err := logfile.ReadKeys(strings.NewReader(text))
		assert.ErrorContains(t, err, why)
	}
	_, err = logfile.Verify(io.MultiReader(strings.NewReader(good.text()[:900]), iotest.ErrReader(io.ErrClosedPipe)), logfile.Trust{})
	assert.ErrorIs(t, err, io.ErrClosedPipe, "a failed read is no verdict on the log")
}

// Whatever passes under the pinned key is the one log that it signed.
func requireNoForgery(t *testing.T, good written, data []byte) {
	report, err := logfile.Verify(bytes.NewReader(data), logfile.Trust{Keys: []entry.PublicKey{signer(t, 1).PublicKey}})
	if err != nil {
		require.ErrorAs(t, err, new(*logfile.Failure))
		return
	}
	require.Equal(t, []any{good.checkpoint.Root, good.checkpoint.Size}, []any{report.Checkpoint.Root, report.Entries})
}

func TestNoFlippedBitOfARowPasses(t *testing.T) {
	good, random := write(t, 2, nil), rand.New(rand.NewPCG(1, 2))
	for range 500 {
		data := []byte(good.text())
		data[len(good.lines[0])+random.IntN(strings.Index(good.lines[1], `"sig"`))] ^= 1 << random.IntN(8)
		_, err := logfile.Verify(bytes.NewReader(data), logfile.Trust{})
		require.ErrorContains(t, err, "row 0 ")
	}
}

func FuzzVerify(f *testing.F) {
	good := write(f, 2, nil)
	f.Add([]byte(good.text()))
	f.Add([]byte(good.checkpoint.Note))
	f.Add([]byte(good.lines[0] + `{"row":null}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		requireNoForgery(t, good, data)
		_, _ = logfile.Verify(bytes.NewReader(data), logfile.Trust{})
		_, _ = logfile.ReadKeys(bytes.NewReader(data))
		_, _ = logfile.ReadCheckpoint(bytes.NewReader(data))
	})
}
