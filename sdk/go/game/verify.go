package game

import (
	"bytes"
	"context"
	"fmt"
)

// Release is one version of a game, under the id and version of its manifest. Its definition needs no Bot.
type Release struct {
	Game, Version string
	Definition
}

// Verified counts what [Verify] found to agree with the replay.
type Verified struct {
	Intents     int `json:"intents"`
	Refusals    int `json:"refusals"`
	Digests     int `json:"digests"`
	Checkpoints int `json:"checkpoints"`
	// Agreed is the last tick at which the whole state was compared, or else the replay's first.
	Agreed int64 `json:"agreed"`
}

// Verify plays a whole replay again, and holds the game to its digests, refusals, checkpoints, length, outcomes
// and ranks. The first that differs is a [*Divergence], beside the counts up to there. A replay that cannot be
// played is [ErrOtherGame], [ErrIncomplete] or [ErrDamaged].
func Verify(ctx context.Context, release Release, r *Replay) (Verified, error) {
	if err := r.playable(release); err != nil {
		return Verified{}, err
	}
	for _, c := range r.Checkpoints {
		if checksum(c.Data) != c.SHA256 {
			return Verified{}, damaged(c.Tick, errChecksum)
		}
	}
	p, err := r.play(ctx, release.Definition, r.Checkpoints, r.Ticks, nil)
	if err == nil {
		err = p.checkEnd(r.ReplayHeader)
	}
	return p.Verified, err
}

// checkCheckpoint compares the game, just after its step to a checkpoint's tick, with that checkpoint.
func (p *playback) checkCheckpoint(c Checkpoint) error {
	data, err := p.adapter.(Saver).Save()
	if err != nil {
		return fmt.Errorf("%w: Save at tick %d: %w", errGameFailed, p.tick, err)
	}
	if !bytes.Equal(data, c.Data) {
		// Save need not spell a state the same each time, so a digest has the last word.
		other := replayMatch(p.def, p.setup)
		if err := other.makeGame(p.def, &c); err != nil {
			return err
		}
		if d, ok := p.adapter.(Digester); !ok || d.Digest() != other.adapter.(Digester).Digest() {
			return p.differs("its state is not that of the checkpoint")
		}
	}
	p.Checkpoints, p.Agreed = p.Checkpoints+1, p.tick
	return nil
}

func (p *playback) checkEnd(want ReplayHeader) error {
	for _, t := range p.teams {
		switch outcome := want.Outcomes[t.name]; {
		case t.outcome == outcome:
		case !t.out():
			return p.differs("it runs longer: team %s plays on, and the record ends with its %s", t.name, outcome)
		default:
			return &Divergence{Tick: t.outAt, What: fmt.Sprintf("the outcome of team %s is %s, and the record has %s", t.name, t.outcome, outcome)}
		}
	}
	if len(want.Ranks) == 0 {
		return nil
	}
	got := ranks(p.teams, p.setup.Alliances)
	for _, t := range p.teams {
		if got[t.name] != want.Ranks[t.name] {
			return p.differs("the rank of team %s is %d, and the record has %d", t.name, got[t.name], want.Ranks[t.name])
		}
	}
	return nil
}
