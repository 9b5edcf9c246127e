package game_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// pot is a whole game: two teams take coins from a pot, and the richer wins.
type pot struct {
	coins int
	taken map[string]int
}

type take struct {
	Kind  string `json:"kind"`
	Coins int    `json:"coins"`
}

func (p *pot) Step()                                {}
func (p *pot) Events(game.Seat, int64) []any        { return nil }
func (p *pot) SetSeatInfo(game.Seat, game.SeatInfo) {}
func (p *pot) Report(team string) any               { return map[string]int{"coins": p.taken[team]} }

func (p *pot) Observe(game.Seat, int64, []string) any { return map[string]int{"pot": p.coins} }

func (p *pot) Apply(seat game.Seat, intent jsontext.Value, _ game.Context) error {
	var t take
	if err := json.Unmarshal(intent, &t); err != nil {
		return err
	}
	if t.Coins > p.coins {
		return game.Refusal("too_many")
	}
	p.coins -= t.Coins
	p.taken[seat.Team] += t.Coins
	return nil
}

func (p *pot) Outcome(team string) game.Outcome {
	switch {
	case p.coins > 0:
		return game.Running
	case p.taken[team] > 4:
		return game.Win
	}
	return game.Loss
}

var potDefinition = game.Definition{
	New: func(game.Setup) (game.Adapter, error) {
		return &pot{coins: 9, taken: map[string]int{}}, nil
	},
	Bot: func(game.Seat, string, int64) game.Bot {
		return game.BotFunc(func(any) []any { return []any{take{Kind: "take", Coins: 1}} })
	},
}

func Example() {
	service := exampleService() // a test's stand-in for `seatline dev`
	defer service.Close()

	client, err := game.Dial(game.Config{URL: service.URL, Key: studioKey})
	if err != nil {
		log.Panic(err)
	}
	defer client.Close()

	ctx := context.Background()
	match, err := client.CreateMatch(ctx, &seatlinev1.CreateMatchRequest{
		Game: "pot", Clock: "lockstep",
		Assignments: []*seatlinev1.Assignment{
			{Team: "red", Role: "lead", Kind: "bot"},
			{Team: "blue", Role: "lead", Kind: "bot"},
		},
	}, potDefinition)
	if err != nil {
		log.Panic(err)
	}
	result, err := match.Run(ctx)
	if err != nil {
		log.Panic(err)
	}
	for _, team := range result.GetTeams() {
		fmt.Println(team.GetTeam(), team.GetOutcome(), team.GetReport())
	}
	// Output:
	// red win {"coins":5}
	// blue loss {"coins":4}
}

func exampleService() *httptest.Server {
	s := newService()
	s.script = func(r *remote) { r.queue(start()) }
	return httptest.NewServer(s.handler())
}
