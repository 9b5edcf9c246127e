package dev

import (
	"context"
	"errors"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/dev/status"
)

const (
	demoOwner, demoName = "demo", "Demo"
	keptResults         = 8
)

// keepSeated follows the open match, and seats another once that one has ended or is of an old version.
func (h *host) keepSeated(ctx context.Context) error {
	if h.match != nil {
		if h.match.GetVersion() != h.game.Manifest.Version {
			if err := h.abort(ctx, h.match.GetId()); err != nil {
				return err
			}
		}
		if err := h.follow(ctx); err != nil || h.match != nil {
			return err
		}
	}
	// A module that fails before its first tick does not wait for the agent, so it would fail five times a second.
	if len(h.results) > 0 {
		if last := h.results[0]; last.GetResult().GetFailure() != "" && last.GetResult().GetTicks() == 0 && last.GetVersion() == h.game.Manifest.Version {
			return errors.New("the module failed before its first tick; the next save that changes it seats another match")
		}
	}
	if err := h.prepareCommander(ctx); err != nil {
		return err
	}
	m := h.game.Manifest
	req := &pb.CreateMatchRequest{Game: m.ID, Version: m.Version, Hosted: true, Clock: h.Clock, Options: h.Options}
	if h.Persistent {
		req.Persistent = &pb.Persistence{EpisodeTicks: episodeSeconds * int64(m.TickRate)}
	}
	for i, team := range m.Teams.Values {
		for _, role := range m.Roles.Values {
			seat := h.botSeat(team, role)
			if i == 0 && role == h.lineup.role {
				seat = h.demoSeat()
			}
			req.Assignments = append(req.Assignments, seat)
		}
	}
	created, err := h.client.Matches.CreateMatch(ctx, req)
	h.match, h.episode = created.GetMatch(), nil
	return err
}

func (h *host) botSeat(team, role string) *pb.Assignment {
	return &pb.Assignment{Team: team, Role: role, Kind: "bot", Settings: &pb.Settings{BotLevel: &h.lineup.bots}}
}

func (h *host) demoSeat() *pb.Assignment {
	return &pb.Assignment{Team: h.game.Manifest.Teams.Values[0], Role: h.lineup.role, Kind: "agent", Owner: demoOwner, Commander: h.commander.GetId()}
}

// follow reads the open match again, tells the author what is new in it, and forgets it if it has ended.
func (h *host) follow(ctx context.Context) error {
	got, err := h.client.Matches.GetMatch(ctx, &pb.GetMatchRequest{Match: h.match.GetId()})
	if err != nil {
		return err
	}
	told := len(h.match.GetWithheld())
	h.match = got.GetMatch()
	for i, withheld := range h.match.GetWithheld() {
		if i >= told {
			h.say("%s", status.Withheld(withheld))
		}
	}
	if h.match.GetState() != "ended" {
		return h.followEpisodes(ctx)
	}
	// A match that a reload ended before it began is no news.
	if result := h.match.GetResult(); result.GetDisposition() != "aborted" || result.GetTicks() > 0 {
		h.say("A match ended at tick %d: %s", result.GetTicks(), status.Summary(result))
		if result.GetFailure() != "" {
			h.say("%s", result.GetFailure())
		}
		h.results = append([]*pb.Match{h.match}, h.results[:min(len(h.results), keptResults-1)]...)
	}
	h.match = nil
	return nil
}

// prepareCommander leaves the demo commander with just the lineup's role.
func (h *host) prepareCommander(ctx context.Context) error {
	roles := []string{h.lineup.role}
	if slices.Equal(h.commander.GetRoles(), roles) {
		return nil
	}
	updated, err := h.client.Commanders.UpdateCommander(ctx, &pb.UpdateCommanderRequest{Commander: h.commander.GetId(), Roles: roles})
	if err == nil {
		h.commander = updated.GetCommander()
	}
	return err
}

// findCommander takes over an earlier run's commander, with its policies, or makes one.
func (h *host) findCommander(ctx context.Context) error {
	id := h.game.Manifest.ID
	for req := (&pb.ListCommandersRequest{Game: id, Owner: demoOwner}); ; {
		page, err := h.client.Commanders.ListCommanders(ctx, req)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(page.GetCommanders(), func(c *pb.Commander) bool { return c.GetName() == demoName }); i >= 0 {
			h.commander = page.GetCommanders()[i]
			return h.takeOver(ctx, h.commander.GetMatch())
		}
		if req.PageToken = page.GetNextPageToken(); req.PageToken == "" {
			break
		}
	}
	created, err := h.client.Commanders.CreateCommander(ctx, &pb.CreateCommanderRequest{Game: id, Owner: demoOwner, Name: demoName, Roles: []string{h.lineup.role}})
	h.commander = created.GetCommander()
	return err
}

func (h *host) abort(ctx context.Context, match string) (err error) {
	if match != "" {
		_, err = h.client.Matches.AbortMatch(ctx, &pb.AbortMatchRequest{Match: match})
	}
	return err
}
