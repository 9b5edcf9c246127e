package game

import (
	"context"
	"errors"
	"fmt"
	"iter"
)

// Past is what the service has stored of a match.
type Past struct {
	// Seq and Tick are those of the last stored frame.
	Seq, Tick int64
	// Entries yields all that is kept of the record up to that frame, one entry at a time, as GetRecord gives them.
	Entries iter.Seq2[[]byte, error]
	// Checkpoints yields a persistent match's checkpoints, newest first. It is read until one loads,
	// and past an error that wraps [ErrDamaged]. It may be nil.
	Checkpoints iter.Seq2[Checkpoint, error]
	// EntriesFrom, if set, is Entries from the checkpoint at a tick on.
	EntriesFrom func(tick int64) iter.Seq2[[]byte, error]
}

// resume makes the game, and brings it to where its record ends.
func (m *Match) resume(ctx context.Context, def Definition, past Past) (err error) {
	damage, err := m.loadNewest(def, past)
	if err == nil && past.Seq > 0 {
		entries := past.Entries
		if m.tick > 0 && past.EntriesFrom != nil {
			entries = past.EntriesFrom(m.tick)
		}
		from := m.tick
		if err = (&replay{Match: m, to: past.Tick}).run(ctx, entries); err == nil && damage != nil {
			m.log.Warn("passed over damaged checkpoints", "from", from, "error", damage)
		}
	}
	if err != nil || past.Seq == 0 {
		return errors.Join(err, damage)
	}

	// The events so far have been sent. Outcomes go again, since the service heeds only a team's first.
	defer m.failOnPanic(&err)
	for _, s := range m.seats {
		s.events = m.cursorNow(s)
	}
	if m.quiet = 0; m.created.GetMatch().GetSignals() {
		m.boards.needed = past.Seq
	}
	return nil
}

// loadNewest makes the game from the newest checkpoint that is whole, or else from the seed.
func (m *Match) loadNewest(def Definition, past Past) (damage, err error) {
	if past.Checkpoints != nil {
		for checkpoint, err := range past.Checkpoints {
			if err == nil && checkpoint.Tick > past.Tick {
				continue
			}
			if err == nil {
				err = m.makeGame(def, &checkpoint)
			}
			if !errors.Is(err, ErrDamaged) {
				return damage, err
			}
			damage = errors.Join(damage, err)
		}
	}
	if err := m.makeGame(def, nil); err != nil {
		return damage, fmt.Errorf("make the game: %w", err)
	}
	return damage, nil
}
