package tag

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/examples/tag/watch"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

var (
	errNoMatch = errors.New("there is no match just now")
	errNoSeat  = errors.New("you have no seat in this match")
	errOpposed = errors.New("no coaching: you play against that seat")
)

// desk makes the host's matches, and does what the page asks of them.
type desk struct {
	client *game.Client
	cfg    HostConfig

	// mu is held across calls to the service, so that one change of seats ends before the next begins.
	mu       sync.Mutex
	mode     watch.Mode
	taken    bool        // the human has the agent's seat
	match    *game.Match // nil between matches
	replaced bool        // it was aborted for one of another mode
	count    int
}

// lineUp is every seat. The human is the commander's owner only on the commander's side.
func (d *desk) lineUp(taken bool) (redPlayer, redPartner, bluePlayer, bluePartner *pb.Assignment) {
	seat := func(team Team, role Role, kind, owner string) *pb.Assignment {
		a := &pb.Assignment{Team: string(team), Role: string(role), Kind: kind, Owner: owner}
		switch kind {
		case "agent":
			a.Commander = d.cfg.Commander
		case "bot":
			a.Settings = &pb.Settings{BotLevel: &d.cfg.Opponent}
		}
		return a
	}
	redPlayer, redPartner = seat(TeamRed, RolePlayer, "agent", d.cfg.Owner), seat(TeamRed, RolePartner, "none", "")
	bluePlayer, bluePartner = seat(TeamBlue, RolePlayer, "bot", ""), seat(TeamBlue, RolePartner, "none", "")
	if taken {
		redPlayer = seat(TeamRed, RolePlayer, "human", d.cfg.Owner)
	}
	switch d.mode {
	case watch.Against:
		bluePlayer = seat(TeamBlue, RolePlayer, "human", "rival of "+d.cfg.Commander)
	case watch.Beside:
		redPartner, bluePartner = seat(TeamRed, RolePartner, "human", d.cfg.Owner), seat(TeamBlue, RolePartner, "bot", "")
		if taken {
			redPartner = seat(TeamRed, RolePartner, "bot", "")
		}
	}
	return redPlayer, redPartner, bluePlayer, bluePartner
}

// open makes the next match, which shows itself on the page.
func (d *desk) open(ctx context.Context, page *watch.Page) (match *game.Match, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.count++
	d.taken = false
	number, mode, playerURL, shown := d.count, d.mode, "", Definition
	shown.New = func(setup game.Setup) (game.Adapter, error) {
		w, err := openWorld(setup.Seed, setup.Options)
		return &watched{w, func(scene watch.Scene) {
			scene.Match, scene.Mode, scene.PlayerURL = number, mode, playerURL
			page.Show(scene)
		}, map[game.Seat]game.Board{}}, err
	}
	redPlayer, redPartner, bluePlayer, bluePartner := d.lineUp(false)
	d.match, err = d.client.CreateMatch(ctx, &pb.CreateMatchRequest{
		Game: GameID, Clock: d.cfg.Clock, Options: fmt.Sprintf(`{"ticks":%d,"partners":%t}`, d.cfg.Ticks, mode == watch.Beside),
		Assignments: []*pb.Assignment{redPlayer, redPartner, bluePlayer, bluePartner},
	}, shown)
	if err == nil {
		playerURL = strings.TrimSuffix(d.match.Created().GetMatch().GetMcpUrl(), "mcp")
	}
	return d.match, err
}

// close forgets the match, and says whether the page had it make way for another.
func (d *desk) close() (replaced bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	replaced, d.match, d.replaced = d.replaced, nil, false
	return replaced
}

func (d *desk) with(do func(*game.Match) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.match == nil || d.replaced {
		return errNoMatch
	}
	return do(d.match)
}

// SetMode ends the open match, since the line-up decides who is on the field and who has seen what.
func (d *desk) SetMode(ctx context.Context, mode watch.Mode) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if mode != d.mode && d.match != nil {
		if err := d.match.Abort(ctx); err != nil {
			return err
		}
		d.replaced = true
	}
	d.mode = mode
	return nil
}

// Start stops waiting for the agent.
func (d *desk) Start(ctx context.Context) error {
	return d.with(func(m *game.Match) error {
		_, err := d.client.Matches.StartMatch(ctx, &pb.StartMatchRequest{Match: m.ID()})
		return err
	})
}

// Reseat gives the agent's seat to its owner, or back. Meanwhile a bot keeps the owner's seat as partner.
func (d *desk) Reseat(ctx context.Context, taken bool) error {
	return d.with(func(m *game.Match) error {
		if d.mode == watch.Against {
			return errOpposed
		}
		if taken == d.taken {
			return nil
		}
		player, partner, _, _ := d.lineUp(taken)
		_, err := m.Assign(ctx, player)
		if err == nil {
			if d.taken = taken; d.mode == watch.Beside {
				_, err = m.Assign(ctx, partner)
			}
		}
		return err
	})
}

// Play gives an order to the human's piece. It is read first, since the record takes even a refused intent.
func (d *desk) Play(ctx context.Context, text jsontext.Value) error {
	intent, err := readIntent(text)
	if err != nil {
		return err
	}
	var applied <-chan error
	if err := d.with(func(m *game.Match) error {
		player, partner, rival, _ := d.lineUp(d.taken)
		for _, seat := range []*pb.Assignment{player, partner, rival} {
			if seat.GetKind() == "human" {
				applied = m.Submit(game.Seat{Team: seat.GetTeam(), Role: seat.GetRole()}, intent)
				return nil
			}
		}
		return errNoSeat
	}); err != nil {
		return err
	}
	select {
	case err := <-applied:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
