package game

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// Definition is how the SDK makes a game and its built-in bots.
type Definition struct {
	// New makes the game at tick 0.
	New func(Setup) (Adapter, error)
	// Bot makes a bot at one of the manifest's opponents. The seed differs from seat to seat.
	Bot func(seat Seat, level string, seed int64) Bot
}

func (d Definition) check() error {
	if d.New == nil || d.Bot == nil {
		return errors.New("the Definition needs both New and Bot")
	}
	return nil
}

// Adapter is one match of a game. Values that it returns are marshalled as JSON before it is called
// again: nil slices become [], and a jsontext.Value or json.RawMessage passes through.
type Adapter interface {
	// Step advances the game by one tick.
	Step()
	// Observe renders what a seat sees, with news from after tick since (-1 when nobody named one).
	// Detail lists the sections to render in full, and is nil for a bot.
	Observe(seat Seat, since int64, detail []string) any
	// Apply carries out an intent, or returns a [Refusal].
	Apply(seat Seat, intent jsontext.Value, ctx Context) error
	// Events lists the seat's events whose tick is after since, oldest first, and forgets none by
	// doing so. The SDK looks back no further than the previous tick.
	Events(seat Seat, since int64) []any
	// Outcome says how a team stands. The team is out at its first final outcome.
	Outcome(team string) Outcome
	// Report renders a team's closing report, once, when it goes out.
	Report(team string) any
	// SetSeatInfo tells the game who holds and drives a seat: first, and then on every change.
	SetSeatInfo(seat Seat, info SeatInfo)
}

// Bot is a built-in player. It sees and sends what an agent in its seat would.
type Bot interface {
	// Think gets what [Adapter.Observe] returned, before each step, and returns intents.
	Think(observation any) []any
}

// BotFunc makes a [Bot] of a function.
type BotFunc func(observation any) []any

// Think calls f.
func (f BotFunc) Think(observation any) []any { return f(observation) }

// Refusal is the error with which [Adapter.Apply] turns an intent down: one of the manifest's errors.
type Refusal string

func (r Refusal) Error() string { return "the game refused the intent: " + string(r) }

// Context says where an intent came from.
type Context struct {
	Source Source
	// Tick is how many steps the game has made; Decided is the tick that the intent was chosen on.
	Tick, Decided int64
	// Mandate is the seat's. Its limits are the game's to enforce.
	Mandate Mandate
	// OwnerRoles is set for [SourceOwner]: the roles on this team that the human holds.
	OwnerRoles []string
}

// Source is who chose an intent.
type Source string

// The sources of an intent.
const (
	SourceAgent    Source = "agent"
	SourcePolicy   Source = "policy"
	SourceBot      Source = "bot"
	SourceFallback Source = "fallback" // a built-in bot in an agent's or a policy's seat
	SourceOwner    Source = "owner"    // a human, through [Match.Submit]
)

// Outcome is how a team stands.
type Outcome string

// The outcomes. All but Running are final.
const (
	Running Outcome = "running"
	Win     Outcome = "win"
	Loss    Outcome = "loss"
	Draw    Outcome = "draw"
)
