package game

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	// ScrubTime bounds the work on one window.
	ScrubTime = 20 * time.Second
	// MaxScrubBytes bounds a replay that is scrubbed, and also all that one [Scrubber] keeps, as exported.
	MaxScrubBytes = 32 << 20

	keepReplayFor = 2 * time.Minute
)

// ErrTooLargeToScrub is what a [Scrubber] answers an export past [MaxScrubBytes] with.
var ErrTooLargeToScrub = fmt.Errorf("it is over %d MiB; export it, and seek in the file", MaxScrubBytes>>20)

// Scrubber renders windows of replays for the console, each on a game of its own. [Client.Simulate] has one.
// It keeps the replays that it has just read. The zero value is ready, and safe for concurrent use.
type Scrubber struct {
	mu   sync.Mutex
	kept []*keptReplay // oldest first
}

type keptReplay struct {
	*Replay
	match, revision string
	bytes           int
	expiry          *time.Timer
}

// Window answers a scrub, and calls export if it lacks the replay. Whatever goes wrong is the window's problem.
func (s *Scrubber) Window(ctx context.Context, release Release, scrub *seatlinev1.Scrub, export func(context.Context, io.Writer) error) *seatlinev1.ScrubWindow {
	ctx, cancel := context.WithTimeout(ctx, ScrubTime)
	defer cancel()
	w := reel{ScrubWindow: &seatlinev1.ScrubWindow{}, scrub: scrub}
	var err error
	if w.replay, err = s.replay(ctx, scrub, export); err == nil {
		err = w.fill(ctx, release)
	}
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		w.Problem = fmt.Sprintf("playing the replay this far takes more than %v; export it, and seek in the file", ScrubTime)
	default:
		w.Problem = excerpt(err)
	}
	return w.ScrubWindow
}

func (s *Scrubber) replay(ctx context.Context, scrub *seatlinev1.Scrub, export func(context.Context, io.Writer) error) (*Replay, error) {
	if r := s.find(scrub); r != nil {
		return r, nil
	}
	var text boundedBuffer
	if err := export(ctx, &text); err != nil {
		return nil, fmt.Errorf("the replay cannot be read: %w", err)
	}
	k := &keptReplay{match: scrub.GetMatch(), revision: scrub.GetRevision(), bytes: text.held.Len()}
	var err error
	if k.Replay, err = ReadReplay(&text.held); err == nil {
		s.keep(k)
	}
	return k.Replay, err
}

func (s *Scrubber) find(scrub *seatlinev1.Scrub) *Replay {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, k := range s.kept {
		if k.match == scrub.GetMatch() && k.revision == scrub.GetRevision() {
			k.expiry.Reset(keepReplayFor)
			return k.Replay
		}
	}
	return nil
}

func (s *Scrubber) keep(added *keptReplay) {
	s.mu.Lock()
	defer s.mu.Unlock()
	total := added.bytes
	for _, k := range s.kept {
		total += k.bytes
	}
	s.kept = slices.DeleteFunc(s.kept, func(k *keptReplay) bool {
		stale := k.match == added.match || total > MaxScrubBytes
		if stale {
			total -= k.bytes
			k.expiry.Stop()
		}
		return stale
	})
	s.kept = append(s.kept, added)
	added.expiry = time.AfterFunc(keepReplayFor, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.kept = slices.DeleteFunc(s.kept, func(k *keptReplay) bool { return k == added })
	})
}

type boundedBuffer struct{ held bytes.Buffer }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.held.Len()+len(p) > MaxScrubBytes {
		return 0, ErrTooLargeToScrub
	}
	return b.held.Write(p)
}
