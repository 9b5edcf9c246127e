package replay

import (
	"context"
	"strings"

	"github.com/seatline/seatline/internal/store/db"
)

const pageChunks = 16

// line is one entry as it is stored, [tick,"team","role","kind",rest.
type line struct{ text, tick, kind, rest string }

// split needs no parser: the service wrote the line, and no team or role has a comma.
func split(text string) line {
	fields := strings.SplitN(text, ",", 5)
	return line{text: text, tick: fields[0][1:], kind: fields[3], rest: fields[4]}
}

const refused, digest = `"refused"`, `"digest"`

// writeRecord reads the record twice, so that neither of its two lists has to be held.
func (e export) writeRecord(ctx context.Context) error {
	if err := e.list("entries", func(item func(string, ...any) error) error {
		return e.lines(ctx, func(l line) error {
			if l.kind == refused || l.kind == digest {
				return nil
			}
			return item("%s", l.text)
		})
	}); err != nil {
		return err
	}
	return e.list("checks", func(item func(string, ...any) error) error {
		entries := 0
		return e.lines(ctx, func(l line) error {
			switch l.kind {
			case digest:
				return item("[%s,%s,%s", l.tick, l.kind, l.rest)
			case refused:
				return item("[%s,%s,%s,%d]", l.tick, l.kind, strings.TrimSuffix(l.rest, "]"), entries-1)
			}
			entries++
			return nil
		})
	})
}

func (e export) lines(ctx context.Context, take func(line) error) error {
	for text := range strings.Lines(e.record) {
		if err := take(split(strings.TrimSuffix(text, "\n"))); err != nil {
			return err
		}
	}
	for next := e.first; next < e.end; {
		chunks, err := e.rows.ListRecordChunks(ctx, db.ListRecordChunksParams{Match: e.match, First: next, PageSize: pageChunks})
		if err != nil {
			return err
		}
		if len(chunks) == 0 || chunks[0].First != next {
			return errRolled
		}
		for _, chunk := range chunks {
			for text := range strings.Lines(chunk.Entries) {
				if next == e.end {
					return nil
				}
				if err := take(split(strings.TrimSuffix(text, "\n"))); err != nil {
					return err
				}
				next++
			}
		}
	}
	return nil
}
