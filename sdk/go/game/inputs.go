package game

import (
	"errors"
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// input is an intent on its way to the adapter.
type input struct {
	intent          string
	source          Source
	ref, sequence   string
	ownerRoles      []string
	decided, lapses int64
}

var errExpired = errors.New("the intent has lapsed")

// apply is the one way into Adapter.Apply, so that the record misses nothing.
func (m *Match) apply(s *seat, in input) error {
	result := &seatlinev1.Input{Seat: s.wire, Intent: in.intent, Source: string(in.source), Ref: in.ref, Sequence: in.sequence, OwnerRoles: in.ownerRoles}
	var err error
	var signal bool
	switch {
	case s.team.out():
		result.Code, err = "game_over", ErrGameOver
	case in.lapses != 0 && m.tick > in.lapses:
		result.Code, err = "expired", errExpired
	case m.isSignal(in.intent):
		signal = true // The service judges it.
	default:
		ctx := Context{Source: in.source, Tick: m.tick, Decided: in.decided, Mandate: s.info.Mandate, OwnerRoles: in.ownerRoles}
		if err = m.adapter.Apply(s.Seat, jsontext.Value(in.intent), ctx); err != nil {
			result.Code, result.GameCode = "game", m.gameCode(s, err)
		} else {
			m.quiet, s.turn.movedAt = 0, m.tick
			m.outdateViews()
			if _, hasTurns := m.turns(); hasTurns && in.source == SourceOwner {
				// The owner has taken the turn that their agent or policy was asked for.
				result.Closes, s.turn = s.turn.decision, turn{decidedAt: m.tick, movedAt: m.tick}
			}
		}
		m.settle()
	}
	m.draft.entry(&seatlinev1.Entry{Tick: m.tick, Kind: &seatlinev1.Entry_Input{Input: result}})
	if signal {
		m.boards.drafted = m.draft.open()
	}
	return err
}

func (m *Match) gameCode(s *seat, err error) string {
	if refusal, ok := errors.AsType[Refusal](err); ok {
		return strings.ToValidUTF8(string(refusal), "?")
	}
	m.complain(s.Seat, "Apply returned an error that is no game.Refusal; return one of the manifest's errors", err)
	return ""
}

// think queues the intents of a seat's bot, if a bot drives it.
func (m *Match) think(s *seat) {
	if s.info.Driver != "bot" || s.team.out() {
		return
	}
	if turns, ok := m.turns(); ok && (s.turn.movedAt == m.tick || !turns.Awaiting(s.Seat)) {
		return
	}
	if s.bot == nil || s.botLevel != s.info.BotLevel {
		s.botLevel = s.info.BotLevel
		s.bot = m.newBot(s.Seat, s.botLevel, botSeed(m.created.GetMatch().GetSeed(), s.Seat))
	}
	source := SourceBot
	if commanded(s.granted) {
		source = SourceFallback
	}
	if listener, ok := s.bot.(Listener); ok {
		listener.Hear(s.signals.board())
	}
	for _, intent := range s.bot.Think(m.adapter.Observe(s.Seat, s.botSawAt, nil)) {
		text, err := encode(intent)
		if err != nil {
			m.complain(s.Seat, "dropped a bot's intent that cannot be sent as JSON", err)
			continue
		}
		s.turn.intents = append(s.turn.intents, input{intent: text, source: source})
	}
	s.botSawAt = m.tick
}

// botSeed stays below 2^53, like every seed of the service.
func botSeed(matchSeed int64, seat Seat) int64 {
	h := fnv.New64a()
	fmt.Fprintf(h, "%d/%s", matchSeed, seat)
	return int64(h.Sum64() & (1<<53 - 1))
}
