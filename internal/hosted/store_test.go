package hosted_test

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/matches"
)

// memory stands where PostgreSQL does, so that a match can run on a fake clock and be lost at any moment.
type memory struct {
	mu       sync.Mutex
	epoch    int64
	down     error
	roster   matches.Roster
	snapshot matches.Snapshot
	record   [][]byte
	end      *matches.Ending
}

func (m *memory) with(fn func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fn()
}

func (m *memory) past() (past hosted.Past) {
	m.with(func() { past = pastOf(m.snapshot.Seq, m.snapshot.FrameTick, slices.Clone(m.record)...) })
	return past
}

func pastOf[Line string | []byte](seq, tick int64, lines ...Line) hosted.Past {
	return hosted.Past{Seq: seq, Tick: tick, Entries: func(yield func([]byte, error) bool) {
		for _, line := range lines {
			if !yield([]byte(line), nil) {
				return
			}
		}
	}}
}

// holding is the store under one epoch. These matches have no saved policies, so it has no library.
type holding struct {
	matches.Store
	memory *memory
	epoch  int64
}

func (h holding) Roster(context.Context) (roster matches.Roster, _ error) {
	h.memory.with(func() {
		roster = h.memory.roster
		roster.Seats = slices.Clone(roster.Seats)
	})
	return roster, nil
}

func (h holding) Save(_ context.Context, c matches.Checkpoint) (revision int64, err error) {
	m := h.memory
	m.with(func() {
		if err = m.down; h.epoch != m.epoch {
			err = matches.ErrGone
		}
		if err == nil {
			m.record = slices.AppendSeq(m.record[:c.First], bytes.Lines(bytes.Clone(c.Entries)))
			m.snapshot, m.end, revision = c.Snapshot, c.End, m.roster.Revision
		}
	})
	return revision, err
}
