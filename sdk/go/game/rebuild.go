package game

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// Checkpoint is what [Saver.Save] returned at a tick.
type Checkpoint struct {
	Tick int64
	Data []byte
	// SHA256 is that of Data, in hex.
	SHA256 string
}

// Rebuilt is a game that has been brought to a tick of its record.
type Rebuilt struct {
	Adapter Adapter
	// Outcomes has every team. Ranks is nil until all are final.
	Outcomes map[string]Outcome
	Ranks    map[string]int
	// Digests is how many of the record's digests were checked. It is 0 for an adapter that is no [Digester].
	Digests int
}

// Rebuild makes a game from a checkpoint, or if that is nil from its seed, and plays the record's entries
// up to and at a tick. Entries are as GetRecord gives them; those before the checkpoint or after the tick are passed over.
// The first difference from the record is a [*Divergence], and a checkpoint that cannot be used is [ErrDamaged].
func Rebuild(ctx context.Context, def Definition, setup Setup, from *Checkpoint, entries iter.Seq2[[]byte, error], toTick int64) (*Rebuilt, error) {
	switch {
	case def.New == nil:
		return nil, errors.New("the Definition needs New")
	case toTick < 0 || from != nil && from.Tick > toTick:
		return nil, fmt.Errorf("tick %d is before the start of the replay", toTick)
	}
	ch := newChannel("replay", 0, slog.New(slog.DiscardHandler), func() {})
	m := newMatch(&seatlinev1.CreateMatchResponse{Match: &seatlinev1.Match{Teams: setup.Teams}}, def, ch)
	m.setup = setup
	if err := m.makeGame(def, from); err != nil {
		return nil, err
	}
	r := &replay{Match: m, to: toTick, seeking: true}
	if err := r.run(ctx, entries); err != nil {
		return nil, err
	}
	rebuilt := &Rebuilt{Adapter: m.adapter, Outcomes: m.outcomes(), Digests: r.digests}
	if m.over {
		rebuilt.Ranks = ranks(m.teams, setup.Alliances)
	}
	return rebuilt, nil
}

// makeGame gives the match a new adapter, at a checkpoint or else at tick 0.
func (m *Match) makeGame(def Definition, from *Checkpoint) (err error) {
	if from != nil && checksum(from.Data) != from.SHA256 {
		return damaged(from.Tick, errors.New("it fails its SHA-256"))
	}
	if m.adapter, err = newAdapter(def, m.setup); err != nil || from == nil {
		return err
	}
	saver, ok := m.adapter.(Saver)
	if !ok {
		return ErrNoSaver
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(from.Tick, fmt.Errorf("Load panicked: %v", cause)) //nolint:staticcheck // Load is a name.
		}
	}()
	if err := saver.Load(from.Data); err != nil {
		return damaged(from.Tick, fmt.Errorf("it does not load: %w", err))
	}
	m.tick = from.Tick
	return nil
}

func damaged(tick int64, cause error) error {
	return fmt.Errorf("the checkpoint at tick %d is %w: %w", tick, ErrDamaged, cause)
}
