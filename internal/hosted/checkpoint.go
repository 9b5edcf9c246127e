package hosted

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/policyrunner"
)

// saves says whether Save and Load may be called. The SDK does so only in a persistent match, and newGame
// refuses that to a game without them.
func (a *adapter) saves() bool { return a.has("save") && a.has("load") }

// Save adds the tick, which the host needs back as much as the module does.
func (a *adapter) Save() ([]byte, error) {
	state := decode[jsontext.Value](a.session, "save", a.call(a.game, loadFuel, "save"), "the whole state")
	return fmt.Appendf(nil, `{"tick":%d,"state":%s}`, a.tick, state), nil
}

// Load is the one call whose failure does not end the match: an older checkpoint may load into another instance.
func (a *adapter) Load(data []byte) error {
	var saved struct {
		Tick  int64          `json:"tick"`
		State jsontext.Value `json:"state"`
	}
	if err := json.Unmarshal(data, &saved); err != nil || len(saved.State) == 0 {
		return errors.New("it is not a hosted game's")
	}
	a.changes, a.tick = a.changes+1, saved.Tick
	state := string(saved.State)
	if a.program.Runtime == policyrunner.JS {
		state = marshal(state) // The glue parses it: a request can hold only what a schema could, and so no null.
	}
	_, err := a.game.call(loadFuel, "load", state, strconv.FormatInt(saved.Tick, 10))
	a.totalFuel += a.game.used
	a.takeLogs(a.game)
	if _, own := errors.AsType[*policyrunner.Error](err); err != nil && !own {
		a.fail(err)
	}
	if err != nil {
		a.tick = 0
	}
	return err
}
