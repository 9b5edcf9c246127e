package dev

import (
	"context"
	"fmt"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

const episodeSeconds = 240

// takeOver deals with the match that an earlier run left the commander in: a world goes on, and any other is aborted.
func (h *host) takeOver(ctx context.Context, id string) error {
	if id == "" {
		return nil
	}
	got, err := h.client.Matches.GetMatch(ctx, &pb.GetMatchRequest{Match: id})
	if err != nil {
		return err
	}
	world := got.GetMatch()
	switch {
	case world.GetPersistent() == nil:
		return h.abort(ctx, id)
	case !h.Persistent:
		return fmt.Errorf("the data folder holds a persistent world of %s, at tick %d; add --persistent to go on with it, or use another --data",
			world.GetGame(), world.GetTick())
	}
	if h.match = world; world.GetVersion() != h.game.Manifest.Version {
		h.say("The world %s is of version %s, and the game has changed, so a new one begins.", id, world.GetVersion())
		return nil
	}
	h.say("The world %s goes on from tick %d, with its own clock, options and bots.", id, world.GetTick())
	for _, seat := range world.GetSeats() {
		if at := seat.GetSeat(); h.Role != "" && seat.GetCommander() == h.commander.GetId() && at.GetRole() != h.Role {
			return h.changeSeats(ctx, at)
		}
	}
	return nil
}

// changeSeats leaves the commander's seat to a bot, and gives it that of the lineup's role.
func (h *host) changeSeats(ctx context.Context, from *pb.Seat) error {
	assign := func(a *pb.Assignment) error {
		_, err := h.client.Matches.AssignSeat(ctx, &pb.AssignSeatRequest{Match: h.match.GetId(), Assignment: a})
		return err
	}
	if err := assign(h.botSeat(from.GetTeam(), from.GetRole())); err != nil {
		return err
	}
	if err := h.prepareCommander(ctx); err != nil {
		return err
	}
	return assign(h.demoSeat())
}

func (h *host) followEpisodes(ctx context.Context) error {
	length := h.match.GetPersistent().GetEpisodeTicks()
	if length == 0 || h.match.GetTick()/length <= h.episode.GetNumber() {
		return nil
	}
	page, err := h.client.Matches.ListEpisodes(ctx, &pb.ListEpisodesRequest{Match: h.match.GetId(), PageSize: 1})
	for _, latest := range page.GetEpisodes() {
		h.episode = latest
	}
	return err
}
