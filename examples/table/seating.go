package table

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

const (
	abortTimeout = 3 * time.Second
	retryAfter   = time.Second
)

func (h *Host) keepSeated(ctx context.Context) error {
	for first := true; ctx.Err() == nil; first = false {
		match, err := h.seat(ctx, first)
		if err != nil && first {
			return err
		} else if err == nil {
			h.match.Store(match)
			h.markReady()
			err = h.play(ctx, match)
		}
		if errors.Is(err, game.ErrKey) {
			return err
		} else if err != nil && ctx.Err() == nil {
			h.log.Warn("a match failed; trying another", "game", h.ID, "error", err)
			select {
			case <-time.After(retryAfter):
			case <-ctx.Done():
			}
		}
	}
	return nil
}

// seat makes a match, once the commander is free of any that an earlier run or a failure has left open.
func (h *Host) seat(ctx context.Context, first bool) (*game.Match, error) {
	found, err := h.client.Commanders.GetCommander(ctx, &pb.GetCommanderRequest{Commander: h.Commander.GetId()})
	if err != nil {
		return nil, fmt.Errorf("look up the demo commander: %w", err)
	}
	if open := found.GetCommander().GetMatch(); open != "" {
		if first && h.game.Lasting {
			match, err := h.resume(ctx, open)
			if err == nil || ctx.Err() != nil {
				return match, err
			}
			h.log.Warn("cannot take up the last match; beginning another", "match", open, "error", err)
		}
		if _, err := h.client.Matches.AbortMatch(ctx, &pb.AbortMatchRequest{Match: open}); err != nil {
			return nil, fmt.Errorf("abort match %s, which still seats the commander: %w", open, err)
		}
	}
	req := proto.CloneOf(h.game.Match)
	req.Game, req.Version, req.Clock = h.ID, h.Version, "lockstep"
	for _, team := range req.GetTeams() {
		seat := game.Seat{Team: team, Role: h.game.Seat.Role}
		req.Assignments = append(req.Assignments, h.assignment(seat, h.page.heldByHuman(team)))
	}
	return h.client.CreateMatch(ctx, req, h.watched())
}

// resume rebuilds a match from its record, if these are the rules that it was begun under.
func (h *Host) resume(ctx context.Context, id string) (*game.Match, error) {
	got, err := h.client.Matches.GetMatch(ctx, &pb.GetMatchRequest{Match: id})
	if err != nil {
		return nil, err
	}
	if version := got.GetMatch().GetVersion(); version != h.Version {
		return nil, fmt.Errorf("it is of version %s, and this is %s", version, h.Version)
	}
	return h.client.Attach(ctx, id, h.watched())
}

func (h *Host) assignment(seat game.Seat, human bool) *pb.Assignment {
	a := &pb.Assignment{Team: seat.Team, Role: seat.Role}
	switch {
	case seat == h.game.Seat:
		a.Kind, a.Owner, a.Commander = "agent", demoOwner, h.Commander.GetId()
	case human:
		a.Kind, a.Owner = "human", guestOwner
	default:
		a.Kind, a.Settings = "bot", &pb.Settings{BotLevel: &h.game.Bots}
	}
	return a
}

func (h *Host) play(ctx context.Context, match *game.Match) error {
	result, err := match.Run(ctx)
	if err == nil {
		h.page.finish(result)
		h.log.Info("a match ended", "match", match.ID(), "disposition", result.GetDisposition())
	} else if ctx.Err() != nil && !h.game.Lasting {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abortTimeout)
		defer cancel()
		_ = match.Abort(ctx) // the next run aborts what this one leaves
	}
	return err
}
