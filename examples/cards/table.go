package cards

import (
	"cmp"
	"embed"
	"fmt"

	"github.com/seatline/seatline/examples/table"
	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

//go:embed static
var static embed.FS

var teams = []string{string(TeamRed), string(TeamBlue), string(TeamGreen), string(TeamGold), string(TeamViolet)}

// Lineup is who sits down with the commander.
type Lineup struct {
	// Sides is 3 to 5; 4 by default.
	Sides int
	// Allies pairs red with green and blue with gold, as far as they play.
	Allies bool
	// Bots is medium by default. Options is JSON text, or empty.
	Bots, Options string
}

// Table seats the commander as red among bots. The service draws each match's seed, and nothing here reads it.
func Table(lineup Lineup) (table.Game, error) {
	sides := cmp.Or(lineup.Sides, 4)
	if sides < 3 || sides > len(teams) {
		return table.Game{}, fmt.Errorf("a match has 3 to %d sides, not %d", len(teams), sides)
	}
	match := &pb.CreateMatchRequest{Teams: teams[:sides], Options: lineup.Options}
	for i := 0; lineup.Allies && i < 2 && i+2 < sides; i++ {
		match.Alliances = append(match.Alliances, &pb.Alliance{Teams: []string{teams[i], teams[i+2]}})
	}
	return table.Game{
		Manifest: Manifest, Definition: Definition, Static: static,
		Seat: game.Seat{Team: string(TeamRed), Role: string(RoleCaptain)},
		// Otherwise a bot would finish the match for an agent that thinks for half a minute.
		Settings: &pb.Settings{BotLevel: new(string(OpponentHard)), Mandate: &pb.Mandate{WhenAbsent: "pause"}},
		Match:    match, Bots: cmp.Or(lineup.Bots, string(OpponentMedium)),
	}, nil
}
