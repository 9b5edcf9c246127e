package game

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// recorded is one entry of the record.
type recorded struct {
	tick       int64
	seat       Seat
	kind       string
	value      jsontext.Value
	source     Source
	ownerRoles []string
}

func parseEntry(line []byte) (e recorded, err error) {
	var items []jsontext.Value
	fields := []any{&e.tick, &e.seat.Team, &e.seat.Role, &e.kind, &e.value, &e.source, &e.ownerRoles}
	if err = json.Unmarshal(line, &items); err == nil && len(items) < len(fields)-2 {
		err = errors.New("it is too short")
	}
	for i := 0; err == nil && i < min(len(items), len(fields)); i++ {
		err = json.Unmarshal(items[i], fields[i])
	}
	if err != nil {
		return e, fmt.Errorf("read an entry: %w", err)
	}
	return e, nil
}

func parseSeatChange(value jsontext.Value) (*seatlinev1.SeatState, error) {
	var change struct {
		Controller, Driver, BotLevel string
		Mandate                      Mandate
	}
	if err := json.Unmarshal(value, &change, json.MatchCaseInsensitiveNames(true)); err != nil {
		return nil, fmt.Errorf("read a seat's change: %w", err)
	}
	mandate := change.Mandate
	return &seatlinev1.SeatState{Controller: change.Controller, Driver: change.Driver, Settings: &seatlinev1.Settings{
		BotLevel: &change.BotLevel,
		Mandate: &seatlinev1.Mandate{
			Autonomy: mandate.Autonomy, WhenAbsent: mandate.WhenAbsent, Directive: string(mandate.Directive), Limits: string(mandate.Limits),
		},
	}}, nil
}

// parseRuling reads a ruling's teams, in the order given.
func parseRuling(e recorded, order []string) (teams []*seatlinev1.TeamOutcome, err error) {
	var ruled map[string]struct {
		Outcome string `json:"outcome"`
		Rank    int32  `json:"rank"`
	}
	if err := json.Unmarshal(e.value, &ruled); err != nil {
		return nil, fmt.Errorf("read a ruling: %w", err)
	}
	for _, name := range order {
		if o, ok := ruled[name]; ok {
			teams = append(teams, &seatlinev1.TeamOutcome{
				Team: name, Outcome: o.Outcome, Rank: o.Rank, Forfeited: e.kind == "forfeit" && name == e.seat.Team,
			})
		}
	}
	return teams, nil
}
