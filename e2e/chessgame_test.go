//go:build full && unix

package e2e

import (
	"context"
	"fmt"
	"os"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/seatline/seatline/examples/chess"
	example "github.com/seatline/seatline/examples/table"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// chessCommand, as its first argument, makes the test binary a studio's chess process, which can then be killed.
const chessCommand = "host-chess"

// hostChess plays one match: "create" takes a request as JSON, and "attach" an id. It prints the id, and each intent that it applies.
func hostChess(verb, argument string) error {
	ctx := context.Background()
	client, err := game.Dial(game.Config{URL: os.Getenv("SEATLINE_URL"), Key: os.Getenv("SEATLINE_KEY")})
	if err != nil {
		return err
	}
	defer client.Close()
	printing := game.Definition{Bot: chess.Definition.Bot, New: func(setup game.Setup) (game.Adapter, error) {
		board, err := chess.Definition.New(setup)
		if err != nil {
			return nil, err
		}
		return printingBoard{board.(example.Adapter)}, nil
	}}

	var match *game.Match
	if request := new(pb.CreateMatchRequest); verb == "attach" {
		match, err = client.Attach(ctx, argument, printing)
	} else if err = protojson.Unmarshal([]byte(argument), request); err == nil {
		match, err = client.CreateMatch(ctx, request, printing)
	}
	if err != nil {
		return err
	}
	fmt.Printf("{\"match\":%q}\n", match.ID())
	_, err = match.Run(ctx)
	return err
}

type printingBoard struct{ example.Adapter }

func (b printingBoard) Apply(seat game.Seat, intent jsontext.Value, ctx game.Context) error {
	fmt.Printf("apply %s\n", intent)
	return b.Adapter.Apply(seat, intent, ctx)
}
