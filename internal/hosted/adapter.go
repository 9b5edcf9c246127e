package hosted

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

// adapter is a module's game, as the SDK calls it.
type adapter struct {
	*session
	optional []string // the methods that the game has, of those that it may leave out
	teams    []string
	seats    map[game.Seat]*seat
	// changes counts the calls that can change the game. The SDK asks for events and turns at every
	// heartbeat, and between two changes gets them without waking the module.
	changes int64
}

type seat struct {
	json, info, mandate string
	shown               game.SeatInfo // for views alone

	events                []any
	eventsSince, eventsAt int64
	awaited               bool
	awaitedAt             int64
}

// newGame loads the module and makes its game. Options have passed the manifest's schema.
func (s *session) newGame(setup game.Setup) *adapter {
	s.game.close() // One that a checkpoint failed to load into.
	s.game = s.load(uint64(setup.Seed))
	reply := s.call(s.game, loadFuel, "createGame", fmt.Sprintf(`{"seed":%d,"options":%s,"teams":%s,"roles":%s,"alliances":%s,"persistent":%t}`,
		setup.Seed, setup.Options, listJSON(setup.Teams), listJSON(s.manifest.Roles.Values), marshal(setup.Alliances), setup.Persistent))
	a := &adapter{
		session: s, teams: setup.Teams, seats: map[game.Seat]*seat{}, changes: 1,
		optional: decode[[]string](s, "createGame", reply, "the names of the optional methods that the game has"),
	}
	if s.manifest.MatchData != nil && !a.has("matchData") {
		s.fail(missing("the manifest declares matchData, so the game needs a method of that name"))
	}
	if setup.Persistent && !a.saves() {
		s.fail(missing("the match is persistent, so the game needs the methods save and load"))
	}
	return a
}

func (a *adapter) has(method string) bool { return slices.Contains(a.optional, method) }

func (a *adapter) seat(name game.Seat) *seat {
	if a.seats[name] == nil {
		if !a.manifest.Roles.Has(name.Role) || !slices.Contains(a.teams, name.Team) {
			a.fail(fmt.Errorf("the game has no seat %.100q", name))
		}
		a.seats[name] = &seat{json: seatJSON(name)}
	}
	return a.seats[name]
}

func (a *adapter) Step() {
	a.changes++
	a.work(a.game, "step")
	a.tick, a.tickFuel = a.tick+1, 0
}

func (a *adapter) Observe(name game.Seat, since int64, detail []string) any {
	return jsontext.Value(a.call(a.game, callFuel, "observe", a.seat(name).json, strconv.FormatInt(since, 10), listJSON(detail)))
}

func (a *adapter) MatchData(name game.Seat) any {
	if !a.has("matchData") {
		return nil
	}
	return jsontext.Value(a.call(a.game, callFuel, "matchData", a.seat(name).json))
}

// Apply gives the module only cleaned intents. The gate's, a bot's and the record's are so already.
func (a *adapter) Apply(name game.Seat, intent jsontext.Value, ctx game.Context) error {
	a.changes++
	s := a.seat(name)
	if a.fromFile {
		clean, _, violation := a.manifest.CleanIntent(nil, intent)
		if violation != nil {
			a.fail(fmt.Errorf("an intent of seat %s does not fit the manifest: %w", name, violation))
		}
		intent = clean
	}
	context := `{"source":` + quote(string(ctx.Source)) + `,"tick":` + strconv.FormatInt(ctx.Tick, 10) + `,"mandate":` + s.mandate + `}`
	reply := a.work(a.game, "apply", s.json, string(intent), context)
	if jsontext.Value(reply).Kind() == 'n' {
		return nil
	}
	return game.Refusal(decode[string](a.session, "apply", reply, "nothing, or one of the manifest's errors as a string"))
}

func (a *adapter) Events(name game.Seat, since int64) []any {
	s := a.seat(name)
	if s.eventsAt != a.changes || s.eventsSince != since {
		s.events, s.eventsAt, s.eventsSince = nil, a.changes, since
		reply := a.work(a.game, "events", s.json, strconv.FormatInt(since, 10))
		for _, event := range decode[[]jsontext.Value](a.session, "events", reply, "an array of events") {
			s.events = append(s.events, event)
		}
	}
	return s.events
}

func (a *adapter) Outcome(team string) game.Outcome {
	const must = `"running", "win", "loss" or "draw"`
	outcome := decode[game.Outcome](a.session, "outcome", a.work(a.game, "outcome", quote(team)), must)
	if !slices.Contains([]game.Outcome{game.Running, game.Win, game.Loss, game.Draw}, outcome) {
		a.fail(badOutput("outcome", "it must return %s, and returned %.80q", must, outcome))
	}
	return outcome
}

func (a *adapter) Report(team string) any {
	return jsontext.Value(a.work(a.game, "report", quote(team)))
}

func (a *adapter) Rank(team string) int {
	if !a.has("rank") {
		return 0
	}
	return int(decode[uint16](a.session, "rank", a.work(a.game, "rank", quote(team)), "a place from 1, or 0 for none"))
}

// SetSeatInfo passes on only what the record holds, and only when that has changed. Names, cards and the like
// are not in it, so a game that heard of them could not be rebuilt: only its views get those.
func (a *adapter) SetSeatInfo(name game.Seat, info game.SeatInfo) {
	s := a.seat(name)
	var err error
	if s.mandate, err = mandateJSON(a.manifest, info.Mandate); err != nil {
		a.fail(fmt.Errorf("the mandate of seat %s: %w", name, err))
	}
	text := fmt.Sprintf(`{"controller":%q,"driver":%q,"botLevel":%q,"mandate":%s}`, info.Controller, info.Driver, info.BotLevel, s.mandate)
	if text != s.info && a.has("setSeatInfo") {
		a.changes++
		a.call(a.game, callFuel, "setSeatInfo", s.json, text)
	}
	s.info, s.shown = text, info
}
