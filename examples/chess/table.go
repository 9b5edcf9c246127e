package chess

import (
	"cmp"
	"embed"
	"errors"
	"regexp"

	"github.com/seatline/seatline/examples/table"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

//go:embed static
var static embed.FS

// movePattern is the manifest's.
var movePattern = regexp.MustCompile(`^[a-hKQRBNOqrnx0-8=+#-]{2,7}$`)

// Table seats the commander as White against a bot, greedy by default, whose seat a visitor to the page can take.
// Options is JSON text, or empty.
func Table(bots, options string) table.Game {
	return table.Game{
		Manifest: Manifest, Definition: Definition, Static: static, Lasting: true,
		Seat:     game.Seat{Team: string(TeamWhite), Role: string(RolePlayer)},
		Settings: &pb.Settings{Mandate: &pb.Mandate{WhenAbsent: "pause"}},
		Match:    &pb.CreateMatchRequest{Teams: []string{string(TeamWhite), string(TeamBlack)}, Options: options},
		Bots:     cmp.Or(bots, string(OpponentGreedy)),
		Guest:    &table.Guest{Seat: game.Seat{Team: string(TeamBlack), Role: string(RolePlayer)}, Intent: guestIntent},
	}
}

func guestIntent(text []byte) (any, error) {
	intent, err := DecodeIntent(text)
	if err != nil {
		return nil, errors.New("send a move, accept_draw or resign intent, as JSON")
	}
	if move, ok := intent.(MoveIntent); ok && !movePattern.MatchString(move.Move) {
		return nil, game.Refusal(ErrorCodeIllegalMove)
	}
	return intent, nil
}
