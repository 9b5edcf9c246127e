package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// replayed is a game that costs nothing: it shows a workload's observations in turn, and never ends.
type replayed struct {
	observations [][]byte
	tick         int64
	// shown is when each of the last ticks was observed.
	shown  [64]time.Time
	timed  map[game.Seat]int64
	delays *durations
}

func (g *replayed) Step() { g.tick++ }

func (g *replayed) Observe(game.Seat, int64, []string) any {
	g.shown[g.tick%int64(len(g.shown))] = time.Now()
	return jsontext.Value(g.observations[g.tick%int64(len(g.observations))])
}

func (g *replayed) Apply(seat game.Seat, _ jsontext.Value, ctx game.Context) error {
	if ctx.Source == game.SourcePolicy && g.timed[seat] != ctx.Decided {
		g.timed[seat] = ctx.Decided
		g.delays.add(time.Since(g.shown[ctx.Decided%int64(len(g.shown))]))
	}
	return nil
}

func (*replayed) Events(game.Seat, int64) []any        { return nil }
func (*replayed) Outcome(string) game.Outcome          { return game.Running }
func (*replayed) Report(string) any                    { return object{"score": 0} }
func (*replayed) SetSeatInfo(game.Seat, game.SeatInfo) {}

// play runs a realtime match of a workload until ctx ends, and notes each policy's delay from frame to command.
func (d *deployment) play(ctx context.Context, w *workload, seat *pb.Assignment, delays *durations) (*game.Match, error) {
	req := &pb.CreateMatchRequest{Game: w.manifest.ID, ReadySeconds: new(int32(0))}
	for _, team := range w.manifest.Teams.Values {
		req.Assignments = append(req.Assignments, &pb.Assignment{Team: team, Role: "lead", Owner: team, Kind: seat.GetKind(), Policy: seat.GetPolicy()})
	}
	match, err := d.CreateMatch(ctx, req, game.Definition{
		New: func(game.Setup) (game.Adapter, error) {
			return &replayed{observations: w.observations, timed: map[game.Seat]int64{}, delays: delays}, nil
		},
		Bot: func(game.Seat, string, int64) game.Bot { return game.BotFunc(func(any) []any { return nil }) },
	})
	if err == nil {
		go func() { _, _ = match.Run(ctx) }() // a match that stops shows as missing ticks
	}
	return match, err
}

// publishWorkload registers a workload with practice, a pool, and the same game as a hosted module. Its policy
// thinks hz times a second. It returns the assignment that seats that policy from the pool.
func (d *deployment) publishWorkload(ctx context.Context, w *workload, hz int) (*pb.Assignment, error) {
	manifest := bytes.Replace(w.manifest.JSON, []byte(`"control":{`),
		[]byte(`"control":{"practice":{"maxTicks":10000000,"concurrent":1},"pool":{"maxPublishedPerPrincipal":1},`), 1)
	manifest = bytes.Replace(manifest, []byte(`"hz":20`), fmt.Appendf(nil, `"hz":%d`, hz), 1)
	module := fmt.Sprintf(`const observations = [%s]
		function createBot() { return { think: () => [] } }
		function createGame() {
			let tick = 0
			return {
				step() { tick++ }, observe: () => observations[tick %% observations.length], apply() {},
				events: () => [], outcome: () => "running", report: () => ({ score: 0 }),
			}
		}`, bytes.Join(w.observations, []byte(",")))
	if err := d.host(ctx, manifest, &pb.Module{Runtime: "js", Code: module}); err != nil {
		return nil, err
	}
	author, err := d.commander(ctx, w.manifest.ID, "author")
	if err == nil {
		_, err = author.call(ctx, "policy_deploy", object{"runtime": "js", "code": string(w.policy.Code)})
	}
	if err != nil {
		return nil, err
	}
	published, err := author.call(ctx, "pool_publish", nil)
	return &pb.Assignment{Kind: "policy", Policy: fmt.Sprint(published["policyId"])}, err
}

// durations gathers samples from any goroutine.
type durations struct {
	mu      sync.Mutex
	samples []time.Duration
}

func (d *durations) add(sample time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.samples = append(d.samples, sample)
}

// take returns the samples in order, and starts afresh.
func (d *durations) take() sorted {
	d.mu.Lock()
	defer d.mu.Unlock()
	taken := d.samples
	d.samples = nil
	slices.Sort(taken)
	return taken
}

type sorted []time.Duration

// ms returns a quantile in milliseconds.
func (s sorted) ms(quantile float64) float64 {
	if len(s) == 0 {
		return 0
	}
	return s[int(quantile*float64(len(s)-1))].Seconds() * 1e3
}
