package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// A match stays awake for half a minute, so these set the pace at which they are opened, on any machine.
const (
	maxAwake  = 1200
	openEvery = 20 * time.Millisecond
)

type waitingCmd struct {
	Matches int           `default:"10000" help:"How many lockstep matches, each waiting for a human's move."`
	Wakes   int           `default:"50" help:"How many to wake with a move, and how many with an agent's call."`
	Carrier string        `default:"websocket" enum:"websocket,grpc,unary" help:"The link's carrier."`
	For     time.Duration `default:"1m" help:"How long to measure, with no match and then with all asleep."`
}

func (c *waitingCmd) Run(ctx context.Context, dir baselines) error {
	if c.Wakes < 1 || c.Matches < 2*c.Wakes {
		return errors.New("--wakes must be at least 1, and --matches at least twice that")
	}
	w, err := readWorkload(dir.path("chase"))
	if err != nil {
		return err
	}
	d, err := deploy(ctx, game.Carrier(c.Carrier))
	if err != nil {
		return err
	}
	defer d.stop()
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	policy, err := d.publishWorkload(ctx, w, 20)
	if err != nil {
		return err
	}
	rows, err := d.database(ctx)
	if err != nil {
		return err
	}
	defer rows.Close(ctx)
	if err := reportIdle(ctx, rows, "no match", c.For); err != nil {
		return err
	}
	duels, err := c.open(ctx, d, rows, w, policy)
	if err != nil {
		return err
	}
	before, err := awaitSleep(ctx, rows, c.Matches)
	if err != nil {
		return err
	}
	if err := reportIdle(ctx, rows, fmt.Sprintf("%d asleep on %s", c.Matches, c.Carrier), c.For); err != nil {
		return err
	}
	after, err := awaitSleep(ctx, rows, c.Matches)
	if err != nil {
		return err
	}
	memory, err := memoryMB(d.worker)
	if err != nil {
		return err
	}
	fmt.Printf("woken meanwhile: %d\nthe worker's memory: %.0f MB\n", after-before, memory)
	return c.wake(ctx, duels)
}

// open starts the matches. The first few are against an agent; in the others a policy has moved, and so has a state.
func (c *waitingCmd) open(ctx context.Context, d *deployment, rows *pgx.Conn, w *workload, policy *pb.Assignment) ([]duel, error) {
	duels := make([]duel, c.Matches)
	opening, going := errgroup.WithContext(ctx)
	opening.SetLimit(4)
	for i := 0; i < len(duels) && pause(going, openEvery) == nil; i++ {
		if i%50 == 0 {
			if _, err := awaitSleep(ctx, rows, i-maxAwake); err != nil {
				return nil, errors.Join(opening.Wait(), err)
			}
		}
		opening.Go(func() (err error) {
			if i < c.Wakes {
				duels[i], err = d.duel(ctx, w, &pb.Assignment{Kind: "agent"})
			} else if duels[i], err = d.duel(ctx, w, policy); err == nil {
				err = duels[i].move(going)
			}
			return err
		})
	}
	return duels, errors.Join(opening.Wait(), ctx.Err())
}

// awaitSleep waits until that many matches sleep, and returns the sum of the epochs, which each waking raises.
func awaitSleep(ctx context.Context, rows *pgx.Conn, count int) (epochs int, err error) {
	var asleep int
	for range 300 {
		if err := rows.QueryRow(ctx, "SELECT count(wake_at), coalesce(sum(epoch), 0) FROM match_leases").Scan(&asleep, &epochs); err != nil || asleep >= count {
			return epochs, err
		}
		if err := pause(ctx, time.Second); err != nil {
			return 0, err
		}
	}
	return 0, fmt.Errorf("after five minutes only %d of %d matches sleep", asleep, count)
}

func (c *waitingCmd) wake(ctx context.Context, duels []duel) error {
	var byAgent, byMove durations
	for i, m := range duels[:c.Wakes] {
		player := &agent{url: m.Created().GetMatch().GetMcpUrl(), token: m.Created().GetSeatTokens()[0].GetToken()}
		_, took, err := player.timed(ctx, "game_observe", nil)
		began := time.Now()
		if err := errors.Join(err, duels[c.Wakes+i].move(ctx)); err != nil {
			return err
		}
		byAgent.add(took)
		byMove.add(time.Since(began))
	}
	report := func(what string, got sorted) {
		fmt.Printf("waking, %s: %.0f ms at the median, %.0f ms at worst\n", what, got.ms(0.5), got.ms(1))
	}
	report("from a human's move to the policy's reply", byMove.take())
	report("from an agent's game_observe to its answer", byAgent.take())
	return nil
}
