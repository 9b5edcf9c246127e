package traces

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

func (s *search) notes(yield func(Line) bool) {
	var tail []Line
	if s.Tail != nil {
		tail = s.Tail.Notes
	}
	from := db.ListNotesAfterParams{Match: s.match, Entry: s.From.Entry, Number: s.From.Note}
	s.source(tail, func(first bool) (lines []Line, more bool) {
		var rows [][]byte
		if from.PageSize = fetchRows; first {
			from.PageSize = firstFetchRows
		}
		if s.Backward {
			rows, s.err = s.rows.ListNotesBefore(s.ctx, db.ListNotesBeforeParams(from))
		} else {
			rows, s.err = s.rows.ListNotesAfter(s.ctx, from)
		}
		lines = make([]Line, len(rows))
		for i := 0; i < len(rows) && s.err == nil; i++ {
			s.err, s.spent = json.Unmarshal(rows[i], &lines[i]), s.spent+parseCost*len(rows[i])+rowBytes
			from.Entry, from.Number = lines[i].Entry, lines[i].Note
		}
		return lines, len(rows) == int(from.PageSize)
	}, yield)
}

func (s *search) entries(yield func(Line) bool) {
	if !s.wantsRecord() {
		return
	}
	var tail []Line
	if s.Tail != nil {
		tail = entryLines(s.Tail.First, string(s.Tail.Entries))
	}
	from := db.ListChunksFromParams{Match: s.match, First: s.From.Entry, Refusing: s.Refused}
	s.source(tail, func(first bool) (lines []Line, more bool) {
		if from.PageSize, from.Bytes = fetchRows, fetchBytes; first {
			from.PageSize, from.Bytes = firstFetchRows, firstFetchBytes
		}
		var chunks []db.ListChunksFromRow
		chunks, s.err = s.chunks(from, first)
		for _, chunk := range chunks {
			text := chunk.Entries
			if !s.mayPick(text) {
				text = text[:strings.IndexByte(text, '\n')+1] // one line says how far the search has come
			}
			read := entryLines(chunk.First, text)
			if from.First, s.spent = chunk.First+1, s.spent+len(chunk.Entries)+(parseCost-1)*len(text)+rowBytes; s.Backward {
				from.First = chunk.First - 1
				slices.Reverse(read)
			}
			lines = append(lines, read...)
		}
		return lines, len(chunks) > 0
	}, yield)
}

func (s *search) chunks(from db.ListChunksFromParams, first bool) (chunks []db.ListChunksFromRow, err error) {
	switch {
	case s.Backward:
		rows, err := s.rows.ListChunksDownFrom(s.ctx, db.ListChunksDownFromParams(from))
		for _, row := range rows {
			chunks = append(chunks, db.ListChunksFromRow(row))
		}
		return chunks, err
	case s.Tail != nil && from.First >= s.Tail.First:
		return nil, nil
	case first:
		// The place may lie within a chunk.
		within, err := s.rows.FindChunk(s.ctx, db.FindChunkParams{Match: s.match, Entry: from.First})
		if from.First = within.First; err != nil && !store.IsNotFound(err) {
			return nil, err
		}
	}
	return s.rows.ListChunksFrom(s.ctx, from)
}
