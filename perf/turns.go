package main

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// inTurns is a replayed game in which a human moves at even ticks, and its opponent at odd ones.
type inTurns struct {
	replayed
	human   game.Seat
	replies chan struct{}
}

func (g *inTurns) Awaiting(seat game.Seat) bool {
	return seat.Role == "lead" && (seat == g.human) == (g.tick%2 == 0)
}

func (g *inTurns) Apply(seat game.Seat, _ jsontext.Value, _ game.Context) error {
	if seat != g.human {
		select {
		case g.replies <- struct{}{}:
		default:
		}
	}
	return nil
}

// duel is a lockstep match that waits for its human.
type duel struct {
	*game.Match
	game *inTurns
}

func (d *deployment) duel(ctx context.Context, w *workload, opponent *pb.Assignment) (duel, error) {
	teams := w.manifest.Teams.Values
	g := &inTurns{replayed{observations: w.observations}, game.Seat{Team: teams[0], Role: "lead"}, make(chan struct{}, 1)}
	match, err := d.CreateMatch(ctx, &pb.CreateMatchRequest{
		Game: w.manifest.ID, Clock: "lockstep", ReadySeconds: new(int32(0)),
		Assignments: []*pb.Assignment{
			{Team: teams[0], Role: "lead", Owner: teams[0], Kind: "human"},
			{Team: teams[1], Role: "lead", Owner: teams[1], Kind: opponent.GetKind(), Policy: opponent.GetPolicy()},
		},
	}, game.Definition{
		New: func(game.Setup) (game.Adapter, error) { return g, nil },
		Bot: func(game.Seat, string, int64) game.Bot { return game.BotFunc(func(any) []any { return nil }) },
	})
	if err == nil {
		go func() { _, _ = match.Run(ctx) }() // a match that stops fails its next move
	}
	return duel{match, g}, err
}

// move makes the human's move, and returns once the game has the policy's reply.
func (m duel) move(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("a policy did not reply within a minute"))
	defer cancel()
	submit := func() error { return <-m.Submit(m.game.human, object{"kind": "move", "dx": 1, "dy": 0}) }
	err := submit()
	for errors.Is(err, game.ErrNotStarted) {
		if err = pause(ctx, 20*time.Millisecond); err == nil {
			err = submit()
		}
	}
	if err != nil {
		return err
	}
	select {
	case <-m.game.replies:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
