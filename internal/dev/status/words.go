package status

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// Summary says in a line how a match ended.
func Summary(result *pb.MatchResult) string {
	if result.GetDisposition() != "final" {
		return result.GetDisposition()
	}
	var teams []string
	for _, team := range result.GetTeams() {
		teams = append(teams, team.GetTeam()+": "+team.GetOutcome())
	}
	return strings.Join(teams, ", ")
}

// Withheld says in a line which of the game's outputs failed its schema, and how.
func Withheld(w *pb.Withheld) string {
	return fmt.Sprintf("Withheld the game's %s from tick %d: %s at %s; expected %s",
		w.GetOutput(), w.GetTick(), w.GetSchemaCode(), cmp.Or(w.GetPath(), "the top"), w.GetExpected())
}

func driver(seat *pb.SeatState) string {
	switch seat.GetDriver() {
	case "live":
		return "the agent"
	case "paused":
		return "nothing: the match is paused for it"
	case "policy":
		return "its policy"
	case "bot":
		return "the " + seat.GetSettings().GetBotLevel() + " bot"
	}
	return "nothing"
}

type figure struct{ Name, Value string }

// figures flattens a report, in its own order, to the values in it and the names that lead to each.
func figures(report string) (all []figure) {
	decoder := jsontext.NewDecoder(strings.NewReader(report))
	for {
		inside, length := decoder.StackIndex(decoder.StackDepth())
		next := decoder.PeekKind()
		if isName := inside == '{' && length%2 == 0; isName || next == '{' {
			if _, err := decoder.ReadToken(); err != nil {
				return all
			}
			continue
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return all
		}
		text := value.String()
		if unquoted, err := jsontext.AppendUnquote(nil, value); err == nil {
			text = string(unquoted)
		}
		all = append(all, figure{strings.ReplaceAll(strings.TrimPrefix(string(decoder.StackPointer()), "/"), "/", "."), text})
	}
}
