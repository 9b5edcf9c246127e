package game

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/go-json-experiment/json"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// replay steps a game through its record. No bot thinks: their intents are in the record.
type replay struct {
	*Match
	to int64
	// seeking says that the record may go on past to, and is all that is known of the seats.
	seeking bool
	// leaving, if set, is called before each step, when all of the tick's entries are in.
	leaving func(*Match) error

	applied bool  // the last entry was an intent
	refusal error // what Apply said to it
	digests int   // how many were checked
}

var errTrimmed = errors.New("the record does not reach back to the seed")

func (r *replay) run(ctx context.Context, entries iter.Seq2[[]byte, error]) (err error) {
	defer r.failOnPanic(&err)
	from := r.tick
	if err = r.read(ctx, entries); err == nil {
		err = r.stepTo(ctx, r.to)
	}
	if err == nil && r.seeking && r.tick == from {
		r.settle() // No step has asked for the outcomes.
	}
	if err != nil && !errors.Is(err, ErrDiverged) {
		return fmt.Errorf("replay the record at tick %d: %w", r.tick, err)
	}
	return err
}

func (r *replay) read(ctx context.Context, entries iter.Seq2[[]byte, error]) error {
	if entries == nil {
		entries = func(func([]byte, error) bool) {}
	}
	// A persistent match drops the start of its record. A whole one opens with the seats, at tick 0.
	from, rooted := r.tick, r.tick > 0 || r.to == 0 || !r.setup.Persistent
	for line, err := range entries {
		if err != nil {
			return err
		}
		e, err := parseEntry(line)
		if err != nil {
			return err
		}
		if rooted = rooted || e.tick == 0; !rooted || r.seeking && e.tick > r.to {
			break
		}
		if e.tick < from && r.tick == from {
			continue // The checkpoint holds it.
		}
		if err := r.play(ctx, e); err != nil {
			return err
		}
	}
	if !rooted {
		return errTrimmed
	}
	return r.checkRefusal(recorded{})
}

func (r *replay) differs(format string, args ...any) error {
	return &Divergence{Tick: r.tick, What: fmt.Sprintf(format, args...)}
}

func (r *replay) stepTo(ctx context.Context, tick int64) error {
	for r.tick < tick {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case r.channel.isDone():
			return ErrClosed
		case r.over:
			return r.differs("it ended sooner")
		case r.leaving != nil:
			if err := r.leaving(r.Match); err != nil {
				return err
			}
		}
		r.stepGame()
	}
	return nil
}

func (r *replay) play(ctx context.Context, e recorded) (err error) {
	s := r.seat(e.seat)
	if t := r.team(e.seat.Team); s == nil && t != nil && e.seat.Role != "" && r.seeking {
		s = newSeat(&seatlinev1.SeatState{Seat: &seatlinev1.Seat{Team: e.seat.Team, Role: e.seat.Role}}, t)
		r.seats = append(r.seats, s)
	}
	if s == nil && (e.kind == "seat" || e.kind == "intent") || e.tick < r.tick || e.tick > r.to {
		return fmt.Errorf("an entry for %s at tick %d is out of place", e.seat, e.tick)
	}
	if err := r.checkRefusal(e); err != nil {
		return err
	}
	if err := r.stepTo(ctx, e.tick); err != nil {
		return err
	}
	switch e.kind {
	case "seat":
		if s.granted, err = parseSeatChange(e.value); err != nil {
			return err
		}
		s.granted.Seat = s.wire
		r.inform(s)
	case "intent":
		return r.playIntent(s, e)
	case "forfeit", "end":
		teams, err := parseRuling(e, r.setup.Teams)
		if err != nil {
			return err
		}
		r.rule(teams)
	case "digest":
		return r.checkDigest(e)
	case "refused", "pause", "signal": // None of them changes the game.
	default:
		return fmt.Errorf("an entry is of the unknown kind %q", e.kind)
	}
	return nil
}

func (r *replay) playIntent(s *seat, e recorded) error {
	if s.team.out() {
		return r.differs("team %s ended sooner", s.Team)
	}
	r.applied = true
	r.refusal = r.apply(s, input{intent: string(e.value), source: e.source, decided: r.tick, ownerRoles: e.ownerRoles})
	r.draft.take()
	if _, hasTurns := r.turns(); e.source == SourceAgent || e.source == SourceOwner && hasTurns && r.refusal == nil {
		s.turn.decidedAt = r.tick // Acting closed its decision, which must not be asked again.
	}
	return nil
}

// checkRefusal compares what Apply said to the last intent with the entry that follows it.
func (r *replay) checkRefusal(next recorded) error {
	applied, refusal := r.applied, r.refusal
	r.applied, r.refusal = false, nil
	if next.kind != "refused" {
		// A hosted module cannot stray, and its record may be older than the "refused" entry.
		if refusal != nil && !r.local {
			return r.differs("it refused an intent that the record has as applied (%v)", refusal)
		}
		return nil
	}
	var want string
	if err := json.Unmarshal(next.value, &want); err != nil || !applied {
		return errors.New(`a "refused" entry needs an intent before it, and a code`)
	}
	if refusal == nil {
		return r.differs("it applied an intent that the record has as refused with %q", want)
	}
	// The record has no code where the game gave one that its manifest lacks.
	if got, _ := errors.AsType[Refusal](refusal); want != "" && string(got) != want {
		return r.differs("it refused an intent with %q, and the record has %q", string(got), want)
	}
	return nil
}

func (r *replay) checkDigest(e recorded) error {
	var want string
	if err := json.Unmarshal(e.value, &want); err != nil {
		return fmt.Errorf("read a digest: %w", err)
	}
	if d, ok := r.adapter.(Digester); ok {
		if got := digestOf(d); got != want {
			return r.differs("its digest is %s, and the record has %q", got, want)
		}
		r.digests++
	}
	return nil
}
