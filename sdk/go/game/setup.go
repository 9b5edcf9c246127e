package game

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// Setup is all that a game starts from.
type Setup struct {
	Seed int64
	// Options fits the manifest's matchOptions, and is {} by default.
	Options jsontext.Value
	// Teams lists every team that plays, in the manifest's order.
	Teams []string
	// Alliances lists the teams that win or lose together. A team that is in none stands alone.
	Alliances [][]string
	// Persistent says that the match has no outcome, and that the adapter must be a [Saver].
	Persistent bool
}

// SetupOf reads a match's setup.
func SetupOf(match *seatlinev1.Match) Setup {
	setup := Setup{Seed: match.GetSeed(), Options: jsontext.Value(cmp.Or(match.GetOptions(), "{}")), Teams: slices.Clone(match.GetTeams())}
	setup.Persistent = match.GetPersistent() != nil
	if len(setup.Teams) == 0 {
		for _, state := range match.GetSeats() {
			setup.Teams = append(setup.Teams, state.GetSeat().GetTeam())
		}
		setup.Teams = slices.Compact(setup.Teams)
	}
	for _, alliance := range match.GetAlliances() {
		setup.Alliances = append(setup.Alliances, slices.Clone(alliance.GetTeams()))
	}
	return setup
}

func newAdapter(def Definition, setup Setup) (adapter Adapter, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("Definition.New panicked: %v", cause)
		}
	}()
	adapter, err = def.New(setup)
	if _, saves := adapter.(Saver); err == nil && setup.Persistent && !saves {
		return nil, ErrNoSaver
	}
	return adapter, err
}
