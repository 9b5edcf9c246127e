package hosted

import (
	"hash/fnv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

// End and Forfeit do nothing for a game that lacks them, which the SDK cannot tell from their absence.
func (a *adapter) End(outcomes map[string]game.Outcome, ranks map[string]int) {
	a.tell("end", marshal(outcomes), marshal(ranks))
}

func (a *adapter) Forfeit(team string) { a.tell("forfeit", quote(team)) }

func (a *adapter) tell(method string, args ...string) {
	if a.has(method) {
		a.changes++
		a.call(a.game, callFuel, method, args...)
	}
}

// DebugView is nil for a game that lacks it, which the SDK takes as its absence.
func (a *adapter) DebugView() any {
	if !a.has("debugView") {
		return nil
	}
	return jsontext.Value(a.call(a.game, callFuel, "debugView", a.shownSeats()))
}

// Each of these types adds one method to an adapter; see forSDK.
type (
	turns    struct{ a *adapter }
	digester struct{ a *adapter }
	viewer   struct{ a *adapter }
	observer struct{ a *adapter }
)

func (t turns) Awaiting(name game.Seat) bool {
	a, s := t.a, t.a.seat(name)
	if s.awaitedAt != a.changes {
		s.awaitedAt = a.changes
		s.awaited = decode[bool](a.session, "awaiting", a.work(a.game, "awaiting", s.json), "true or false")
	}
	return s.awaited
}

// Digest hashes whatever the module returns, which spares a script doing so a character at a time.
func (d digester) Digest() uint64 {
	hash := fnv.New64a()
	hash.Write(decode[jsontext.Value](d.a.session, "digest", d.a.call(d.a.game, callFuel, "digest"), "a value that depends on the whole state"))
	return hash.Sum64()
}

func (v viewer) View(team string) any {
	return jsontext.Value(v.a.call(v.a.game, callFuel, "view", quote(team), v.a.shownSeats()))
}

func (o observer) ObserverView() any {
	return jsontext.Value(o.a.call(o.a.game, callFuel, "observerView", o.a.shownSeats()))
}

// shownSeat is what a view may show of a seat. A view changes nothing, so it can have what the record lacks.
type shownSeat struct {
	Team       string      `json:"team"`
	Role       string      `json:"role"`
	Controller string      `json:"controller"`
	Driver     string      `json:"driver"`
	Tenure     int         `json:"tenure"`
	Name       string      `json:"name,omitzero"`
	Readiness  string      `json:"readiness,omitzero"`
	Scopes     []string    `json:"scopes,omitzero"`
	Card       *shownCard  `json:"card,omitzero"`
	Pause      *shownPause `json:"pause,omitzero"`
}

type shownCard struct {
	Kind            string `json:"kind"`
	Mode            string `json:"mode"`
	Harness         string `json:"harness"`
	Model           string `json:"model"`
	HarnessVerified bool   `json:"harnessVerified"`
}

type shownPause struct {
	Why   string    `json:"why"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until,omitzero"`
}

func (a *adapter) shownSeats() string {
	var all []shownSeat
	for _, team := range a.teams {
		for _, role := range a.manifest.Roles.Values {
			if s := a.seats[game.Seat{Team: team, Role: role}]; s != nil && s.info != "" {
				info := s.shown
				all = append(all, shownSeat{
					Team: team, Role: role, Controller: info.Controller, Driver: info.Driver, Tenure: info.Tenure, Name: info.CommanderName,
					Readiness: info.Readiness, Scopes: info.Scopes, Card: (*shownCard)(info.Card), Pause: (*shownPause)(info.Pause),
				})
			}
		}
	}
	return marshal(all)
}
