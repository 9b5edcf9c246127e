package hosted

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches/signals"
	"github.com/seatline/seatline/sdk/go/game"
)

// newBot makes a bot in the second instance, where nothing that it does can reach the game's state.
func (s *session) newBot(seat game.Seat, level string, seed int64) game.Bot {
	if s.bots == nil {
		s.bots = s.load(uint64(seed))
	}
	b := &bot{session: s, role: seat.Role, seat: seatJSON(seat), level: level}
	s.work(s.bots, "createBot", fmt.Sprintf(`{"seat":%s,"level":%s,"seed":%d}`, b.seat, quote(level), seed))
	return b
}

type bot struct {
	*session
	role, seat, level string
	board             game.Board
}

// Hear keeps the board for the next observation, where a policy would find it too.
func (b *bot) Hear(board game.Board) { b.board = board }

// withBoard returns an observation as the service would complete it.
func (s *session) withBoard(observation jsontext.Value, board game.Board) jsontext.Value {
	if s.manifest.Intent(manifest.SignalIntent) == nil {
		return observation
	}
	view := &pb.Board{}
	for _, entry := range board.Inbox {
		view.Inbox = append(view.Inbox, &pb.Signal{Data: string(entry)})
	}
	for _, entry := range board.Sent {
		view.Sent = append(view.Sent, &pb.Signal{Data: string(entry)})
	}
	return jsontext.Value(signals.AddTo(string(observation), view))
}

// Think holds a bot to what the gate holds an agent to. The record keeps only an intent that fits its
// schema, so any other would change the game in a way that no replay could repeat.
func (b *bot) Think(observation any) (intents []any) {
	sight := b.withBoard(observation.(jsontext.Value), b.board)
	b.charge("observe", b.game.used)
	b.guard("observe", "observation", b.manifest.Observation, sight)
	chosen := decode[[]jsontext.Value](b.session, "think", b.work(b.bots, "think", b.seat, string(sight)), "an array of intents")
	if len(chosen) > maxBotIntents {
		b.fail(badOutput("think", "the %s bot returned %d intents, and the limit is %d", b.level, len(chosen), maxBotIntents))
	}
	for _, intent := range chosen {
		clean, kind, violation := b.manifest.CleanIntent(nil, intent)
		switch {
		case violation != nil:
			b.fail(badOutput("think", "an intent of the %s bot at tick %d does not fit the manifest: %v", b.level, b.tick, violation))
		case !kind.Allows(b.role):
			b.fail(badOutput("think", "the %s bot sent %s, which the manifest does not allow role %s", b.level, kind.Kind, b.role))
		}
		intents = append(intents, jsontext.Value(clean))
	}
	return intents
}
