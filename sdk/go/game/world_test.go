package game_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

// world is a probe with every optional interface but turns and ranks.
type world struct {
	*probe
	told    []string // rulings and boards
	drift   int64    // the tick from which its digest is off
	lenient bool     // it lets a cheat through
	saveErr error
}

func newWorld() *world { return &world{probe: newProbe()} }

func (w *world) definition() game.Definition {
	return game.Definition{Bot: w.newBot, New: func(game.Setup) (game.Adapter, error) { return w, nil }}
}

func (w *world) Apply(seat game.Seat, intent jsontext.Value, ctx game.Context) error {
	if err := w.probe.Apply(seat, intent, ctx); !w.lenient {
		return err
	}
	return nil
}

func (w *world) View(team string) any { return fmt.Sprint(team, " ", w.tick, " ", len(w.applied)) }
func (w *world) ObserverView() any    { return w.View("all") }
func (w *world) Forfeit(team string)  { w.told = append(w.told, "forfeit "+team) }

func (w *world) End(outcomes map[string]game.Outcome, ranks map[string]int) {
	w.told = append(w.told, fmt.Sprint("end ", outcomes, ranks))
}

func (w *world) SetSignals(seat game.Seat, board game.Board) {
	w.told = append(w.told, fmt.Sprintf("%d %s %s %s", w.tick, seat.Team, board.Inbox, board.Sent))
}

func (w *world) Digest() uint64 {
	if w.drift > 0 && w.tick >= w.drift {
		return 0
	}
	return uint64(w.tick)<<8 | uint64(len(w.applied))
}

type savedWorld struct {
	Tick    int64
	Applied []string
}

func (w *world) Save() ([]byte, error) {
	data, err := json.Marshal(savedWorld{w.tick, w.applied})
	return data, errors.Join(err, w.saveErr)
}

func (w *world) Load(data []byte) error {
	var saved savedWorld
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	w.tick, w.applied = saved.Tick, saved.Applied
	return nil
}

func (r *rig) seatWorld(req *pb.CreateMatchRequest) (*table, *world) {
	w := newWorld()
	return r.seatAs(req, w, w.probe), w
}

func changed(state *pb.SeatState, change func(*pb.SeatState)) *pb.Command {
	change(state)
	return seatCommand(state)
}

func pauseRed() *pb.Command {
	return changed(seatState("red", "agent", "paused"), func(s *pb.SeatState) {
		s.Pause = &pb.Pause{Why: "agent_absent", Since: timestamppb.New(time.Unix(7, 0))}
	})
}

func lead(team string) game.Seat { return game.Seat{Team: team, Role: "lead"} }
