package game_test

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

// probe is a game that notes what is done to it. Its intents are JSON strings, and a few are verbs.
type probe struct {
	tick, endAt int64
	applied     []string
	contexts    []game.Context
	infos       map[string]game.SeatInfo
	outcomes    map[string]game.Outcome
	events      []probeEvent
	bots        []string
	heard       []string // by bots, as "tick inbox"

	noisy  bool          // an event on every step
	chatty bool          // bots send an intent on every tick
	script map[int64]any // what bots send at a tick
	sight  func() any    // replaces the observation
}

type probeEvent struct {
	Tick int64  `json:"tick"`
	Kind string `json:"kind"`
}

type probeSight struct {
	Tick   int64    `json:"tick"`
	Since  int64    `json:"since"`
	Detail []string `json:"detail"`
	Moves  int      `json:"moves"`
}

func newProbe() *probe {
	return &probe{infos: map[string]game.SeatInfo{}, outcomes: map[string]game.Outcome{}}
}

func (p *probe) Step() {
	if p.tick++; p.noisy {
		p.events = append(p.events, probeEvent{p.tick, "step"})
	}
}

func (p *probe) Observe(_ game.Seat, since int64, detail []string) any {
	if p.sight != nil {
		return p.sight()
	}
	return probeSight{p.tick, since, detail, len(p.applied)}
}

func (p *probe) Apply(seat game.Seat, intent jsontext.Value, ctx game.Context) error {
	word := strings.Trim(string(intent), `"`)
	switch word {
	case "cheat":
		return fmt.Errorf("checked: %w", game.Refusal("not_allowed"))
	case "fumble":
		return errors.New("fumbled")
	case "panic":
		panic("the board fell over")
	case "resign":
		p.outcomes[seat.Team] = game.Loss
	case "win":
		p.outcomes[seat.Team] = game.Win
	case "garble":
		p.outcomes[seat.Team] = "won"
	case "shout":
		p.events = append(p.events, probeEvent{p.tick, "shout"})
	}
	p.applied, p.contexts = append(p.applied, word), append(p.contexts, ctx)
	return nil
}

func (p *probe) Events(_ game.Seat, since int64) (events []any) {
	for _, e := range p.events {
		if e.Tick > since {
			events = append(events, e)
		}
	}
	return events
}

func (p *probe) Outcome(team string) game.Outcome {
	if outcome, ok := p.outcomes[team]; ok {
		return outcome
	}
	if p.endAt > 0 && p.tick >= p.endAt {
		return game.Draw
	}
	return game.Running
}

func (p *probe) Report(string) any { return map[string]int64{"at": p.tick} }
func (p *probe) MatchData(seat game.Seat) any {
	return jsontext.Value(`{ "for": "` + seat.Team + `" }`)
}
func (p *probe) SetSeatInfo(seat game.Seat, info game.SeatInfo) { p.infos[seat.Team] = info }

func (p *probe) newBot(seat game.Seat, level string, seed int64) game.Bot {
	p.bots = append(p.bots, fmt.Sprintln(seat, level, seed))
	return listener{p.bot(seat, level, seed), p}
}

func (p *probe) bot(_ game.Seat, level string, _ int64) game.Bot {
	return game.BotFunc(func(observation any) []any {
		if level == "broken" {
			panic("the bot tripped")
		}
		if intent, ok := p.script[p.tick]; ok {
			return []any{intent}
		}
		if !p.chatty {
			return nil
		}
		return []any{fmt.Sprint("saw", observation.(probeSight).Moves)}
	})
}

type listener struct {
	game.Bot
	*probe
}

func (l listener) Hear(board game.Board) {
	if len(board.Inbox) > 0 {
		l.heard = append(l.heard, fmt.Sprintf("%d %s", l.tick, board.Inbox))
	}
}

// turnProbe has turns: red's until it has moved, then blue's, and so on.
type turnProbe struct{ *probe }

func (p turnProbe) Awaiting(seat game.Seat) bool { return seat.Team == teams[len(p.applied)%2] }

type rankProbe struct {
	*probe
	places map[string]int
}

func (p rankProbe) Rank(team string) int { return p.places[team] }
