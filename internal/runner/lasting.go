package runner

import (
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/runner/model"
)

// lasting picks the calls that a model should not lose: always its briefing, and then, while there is space,
// its owner's words, the policy that it last deployed, and what it has read.
func lasting(turns []model.Turn, space int) []model.Call {
	type candidate struct {
		model.Call
		rank, place int
	}
	var found []candidate
	seen := map[string]bool{}
	for _, turn := range slices.Backward(turns) {
		for _, call := range slices.Backward(turn.Calls) {
			if rank, subject := worth(call); subject != "" && !seen[subject] {
				seen[subject], found = true, append(found, candidate{call, rank, -len(found)})
			}
		}
	}
	slices.Reverse(found)
	slices.SortStableFunc(found, func(a, b candidate) int { return a.rank - b.rank })
	var chosen []candidate
	for _, c := range found {
		if size := callSize(c.Call); size <= space || c.rank == 0 {
			chosen, space = append(chosen, c), space-size
		}
	}
	slices.SortFunc(chosen, func(a, b candidate) int { return a.place - b.place })
	calls := make([]model.Call, len(chosen))
	for i, c := range chosen {
		calls[i] = c.Call
	}
	return calls
}

// worth ranks a call. Of those with one subject only the last is kept, and none with no subject.
func worth(call model.Call) (rank int, subject string) {
	arguments, _ := parse(call.Arguments)
	switch told := read(call.Result); {
	case call.Failed:
		return 0, ""
	case call.Name == "game_briefing" && arguments.text("topic") == "":
		return 0, "briefing " + arguments.text("role")
	case call.Name == "game_briefing" && strings.HasPrefix(arguments.text("topic"), "role/"):
		return 0, arguments.String()
	case len(told.Messages) > 0:
		return 1, call.ID
	case call.Name == "policy_deploy" && told.deployed():
		return 2, "policy " + arguments.text("role")
	case call.Name == "game_briefing", call.Name == "game_skill":
		return 3, arguments.String()
	}
	return 0, ""
}
