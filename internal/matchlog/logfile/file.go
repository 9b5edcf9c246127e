package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matchlog/entry"
)

const (
	format  = "seatline.log"
	version = 1

	bufferBytes  = 64 << 10
	maxLineBytes = 16 << 20
)

var byteOrderMark = []byte("\ufeff")

type header struct {
	Format     string      `json:"format"`
	Version    int         `json:"version"`
	Checkpoint string      `json:"checkpoint"`
	Keys       []entry.Key `json:"keys"`
}

// Writer writes a file.
type Writer struct{ out *bufio.Writer }

// NewWriter begins a file that must go on to have all of a checkpoint's rows.
func NewWriter(to io.Writer, c entry.Checkpoint, keys []entry.Key) (Writer, error) {
	w := Writer{bufio.NewWriterSize(to, bufferBytes)}
	return w, w.line(header{format, version, c.Note, keys})
}

// Write adds the next rows.
func (w Writer) Write(rows ...entry.Signed) error {
	for _, row := range rows {
		if err := w.line(row); err != nil {
			return err
		}
	}
	return nil
}

func (w Writer) line(value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		line = []byte(`{"damaged":true}`) // so that a stored row that is no longer JSON is named by the verifier
	}
	_, err = w.out.Write(append(line, '\n'))
	return err
}

// Flush ends the file.
func (w Writer) Flush() error { return w.out.Flush() }

// lines reads a file's lines that are not blank.
type lines struct {
	scanner *bufio.Scanner
	number  int64
}

func newLines(from io.Reader) *lines {
	scanner := bufio.NewScanner(from)
	scanner.Buffer(make([]byte, bufferBytes), maxLineBytes)
	return &lines{scanner: scanner}
}

// next returns io.EOF after the last line. A line is good until the next call.
func (l *lines) next() ([]byte, error) {
	for l.scanner.Scan() && l.scanner.Err() == nil { // a failed read must not pass for a file that was cut
		line := l.scanner.Bytes()
		if l.number++; l.number == 1 {
			line = bytes.TrimPrefix(line, byteOrderMark)
		}
		if line = bytes.TrimSpace(line); len(line) > 0 {
			return line, nil
		}
	}
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, &Failure{Line: l.number + 1, Row: NoRow, Why: fmt.Sprintf("it is longer than %d MiB", maxLineBytes>>20)}
	case err != nil:
		return nil, err
	}
	return nil, io.EOF
}

func (l *lines) header() (h header, c entry.Checkpoint, err error) {
	line, err := l.next()
	if err != nil && !errors.Is(err, io.EOF) {
		return h, c, err
	}
	why := ""
	switch {
	case err != nil:
		why = "the file is empty"
	case bytes.HasPrefix(line, []byte{0xff, 0xfe}):
		why = "the file is UTF-16, as some shells make of redirected output; export it with --out"
	case json.Unmarshal(line, &h) != nil || h.Format != format:
		why = "it is not the header of a match log, as `seatline log export` writes"
	case h.Version != version:
		why = fmt.Sprintf("the file is of version %d, and this program reads version %d", h.Version, version)
	default:
		if c, err = entry.ParseCheckpoint(h.Checkpoint); err == nil {
			return h, c, nil
		}
		why = err.Error()
	}
	return h, c, &Failure{Line: max(l.number, 1), Row: NoRow, Why: why}
}
