package game

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sort"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

var (
	errChecksum   = errors.New("it fails its SHA-256")
	errGameFailed = errors.New("the game's code failed")
)

// Seek brings a game to a tick of a replay, with that tick's intents applied. It starts from the nearest checkpoint
// at or before the tick, and fails as [Verify] does for what lies between the two.
func Seek(ctx context.Context, release Release, r *Replay, tick int64) (*Rebuilt, error) {
	if err := r.playable(release); err != nil {
		return nil, err
	}
	if tick < r.Start() || tick > r.Ticks {
		return nil, fmt.Errorf("the replay has ticks %d to %d, and not %d", r.Start(), r.Ticks, tick)
	}
	p, err := r.play(ctx, release.Definition, r.nearest(tick), tick, nil)
	if err != nil {
		return nil, err
	}
	rebuilt := &Rebuilt{Adapter: p.adapter, Outcomes: p.outcomes(), Digests: p.Digests}
	if p.over {
		rebuilt.Ranks = ranks(p.teams, r.Alliances)
	}
	return rebuilt, nil
}

// nearest returns the last checkpoint at or before a tick, or none.
func (r *Replay) nearest(tick int64) []Checkpoint {
	after := sort.Search(len(r.Checkpoints), func(i int) bool { return r.Checkpoints[i].Tick > tick })
	return r.Checkpoints[max(0, after-1):after]
}

// since returns the record from a tick on.
func (r *Replay) since(tick int64) []recorded {
	return r.record[sort.Search(len(r.record), func(i int) bool { return r.record[i].tick >= tick }):]
}

func (r *Replay) playable(release Release) error {
	switch {
	case release.New == nil:
		return errors.New("the Definition needs New")
	case r.Game != release.Game || r.GameVersion != release.Version:
		return fmt.Errorf("%w: it is of %.64q version %.64q, and this is %q version %q", ErrOtherGame, r.Game, r.GameVersion, release.Game, release.Version)
	case r.Incomplete:
		return ErrIncomplete
	}
	return nil
}

// playback steps a game through a [Replay].
type playback struct {
	replay
	Verified
	def Definition
}

// replayMatch is a match with no link and no adapter yet.
func replayMatch(def Definition, setup Setup) *Match {
	ch := newChannel("replay", 0, slog.New(slog.DiscardHandler), func() {})
	m := newMatch(&seatlinev1.CreateMatchResponse{Match: &seatlinev1.Match{Teams: setup.Teams}}, def, ch)
	m.setup = setup
	return m
}

// play starts from the first of some checkpoints, or with none from the seed, and checks the others on its way to a tick.
func (r *Replay) play(ctx context.Context, def Definition, checkpoints []Checkpoint, to int64, leaving func(*Match) error) (p *playback, err error) {
	setup := Setup{Seed: r.Seed, Options: r.Options, Teams: r.Teams, Alliances: r.Alliances, Persistent: r.Persistent}
	p = &playback{def: def, replay: replay{Match: replayMatch(def, setup), to: to, seeking: true, leaving: leaving}}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w at tick %d: %v", errGameFailed, p.tick, cause)
		}
	}()
	var from *Checkpoint
	if len(checkpoints) > 0 {
		from, checkpoints = &checkpoints[0], checkpoints[1:]
	}
	if err := p.makeGame(def, from); err != nil {
		return p, err
	}
	start := p.tick
	p.Agreed = start
	for _, e := range r.since(start) {
		if e.tick > to {
			break
		}
		if e.kind == "digest" && e.tick == start {
			continue // It came before the checkpoint, and the game has yet to hear of its seats.
		}
		if checkpoints, err = p.pass(ctx, checkpoints, e.tick); err != nil {
			return p, err
		}
		if err := p.take(ctx, e); err != nil {
			return p, err
		}
	}
	if _, err := p.pass(ctx, checkpoints, to); err != nil {
		return p, err
	}
	if err = p.reach(ctx, to); err == nil && to == start {
		p.settle() // No step has asked for the outcomes.
	}
	return p, err
}

// reach closes the last entry, and steps to a tick.
func (p *playback) reach(ctx context.Context, tick int64) error {
	if err := p.checkRefusal(recorded{}); err != nil {
		return err
	}
	return p.stepTo(ctx, tick)
}

// pass checks the checkpoints up to a tick, and returns the rest.
func (p *playback) pass(ctx context.Context, checkpoints []Checkpoint, tick int64) ([]Checkpoint, error) {
	for ; len(checkpoints) > 0 && checkpoints[0].Tick <= tick; checkpoints = checkpoints[1:] {
		if err := p.reach(ctx, checkpoints[0].Tick); err != nil {
			return nil, err
		}
		if err := p.checkCheckpoint(checkpoints[0]); err != nil {
			return nil, err
		}
	}
	return checkpoints, nil
}

func (p *playback) take(ctx context.Context, e recorded) error {
	if err := p.play(ctx, e); err != nil {
		return err
	}
	switch {
	case e.kind == "intent":
		p.Intents++
	case e.kind == "refused":
		p.Refusals++
	case p.digests > p.Digests:
		p.Digests, p.Agreed = p.digests, p.tick
	}
	return nil
}
