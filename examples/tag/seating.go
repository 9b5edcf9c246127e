package tag

import (
	"context"
	"fmt"
	"time"

	"connectrpc.com/connect/v2"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

const lookEvery = 500 * time.Millisecond

// evict aborts the match that the commander sits in, which an earlier run may have left open.
func (h *Host) evict(ctx context.Context) error {
	match, err := h.seatedIn(ctx)
	if err != nil {
		return fmt.Errorf("look up commander %s: %w", h.cfg.Commander, err)
	}
	if match == "" {
		return nil
	}
	return h.abort(ctx, match)
}

// awaitCommander returns once the commander is free. A newer host may have taken it, and aborting
// that one's matches would start a fight; two looks tell its leaving from the gap between its matches.
func (h *Host) awaitCommander(ctx context.Context, own string) error {
	for free, told := 0, false; free < 2; {
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
		match, err := h.seatedIn(ctx)
		switch code := connect.CodeOf(err); {
		case err == nil && match == "":
			free++
			continue
		case code == connect.CodeUnauthenticated:
			return game.ErrKey
		case code == connect.CodeNotFound:
			return fmt.Errorf("look up commander %s: %w", h.cfg.Commander, err)
		case match == own:
			_ = h.abort(ctx, own) // the next look shows whether it worked
		case err == nil && !told:
			told = true
			h.cfg.Log.Info("the commander sits in another game's match; Tag waits until it is free", "match", match)
		}
		free = 0
	}
	return nil
}

func (h *Host) seatedIn(ctx context.Context) (match string, err error) {
	found, err := h.client.Commanders.GetCommander(ctx, &seatlinev1.GetCommanderRequest{Commander: h.cfg.Commander})
	return found.GetCommander().GetMatch(), err
}

func (h *Host) abort(ctx context.Context, match string) error {
	if _, err := h.client.Matches.AbortMatch(ctx, &seatlinev1.AbortMatchRequest{Match: match}); err != nil {
		return fmt.Errorf("abort match %s, which still seats the commander: %w", match, err)
	}
	return nil
}
