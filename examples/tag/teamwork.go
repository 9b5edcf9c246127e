package tag

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/examples/tag/watch"
	"github.com/seatline/seatline/sdk/go/game"
)

// askEvery keeps a bot from nagging.
const askEvery = 12 * tickRate

var (
	askPrize = SignalIntent{Signal: SignalIntentSignal{SignalIntentSignalPrize{To: SignalIntentSignalPrizeToTeam}}}
	askHunt  = SignalIntent{Signal: SignalIntentSignal{SignalIntentSignalHunt{To: SignalIntentSignalHuntToTeam}}}
)

func readSignals(entries []jsontext.Value) []watch.Signal {
	signals := make([]watch.Signal, len(entries))
	for i, entry := range entries {
		_ = json.Unmarshal(entry, &signals[i]) // The service wrote it.
	}
	return signals
}

// teamwork is a bot's half of team signals. It runs one errand at a time, and the newest request wins.
type teamwork struct {
	inbox []watch.Signal
	// answered lasts while the board, which is a moment behind, still shows a signal as new.
	answered []string
	errand   *errand
	askedAt  int
}

type errand struct {
	id    string
	hunt  bool
	to    cell
	score int // at the last look
}

// Hear takes the board.
func (t *teamwork) Hear(board game.Board) {
	t.inbox = readSignals(board.Inbox)
	t.answered = slices.DeleteFunc(t.answered, func(id string) bool { return !t.open(id) })
}

func (t *teamwork) open(id string) bool {
	return slices.ContainsFunc(t.inbox, func(s watch.Signal) bool { return s.ID == id && (s.State == "submitted" || s.State == "working") })
}

// cooperate answers and asks. While it is busy, the bot's own plan rests.
func (t *teamwork) cooperate(o Observation) (intents []any, busy bool) {
	if o.Mate == nil {
		return nil, false
	}
	if t.errand != nil && !t.open(t.errand.id) {
		t.errand = nil
	}
	for _, s := range t.inbox {
		if s.State == "submitted" && !slices.Contains(t.answered, s.ID) {
			t.answered = append(t.answered, s.ID)
			return t.answer(o, s), t.errand != nil
		}
	}
	if t.errand == nil {
		return t.ask(o), false
	}
	switch e := t.errand; {
	case e.hunt && o.You.It, !e.hunt && o.You.Order == ObservationYouOrderWalk:
		e.score = o.You.Score
		return nil, true
	case e.hunt && o.You.Score > e.score, !e.hunt && e.to == cell{o.You.X, o.You.Y}:
		return t.end(SignalUpdateIntentUpdateDone), false
	}
	return t.end(SignalUpdateIntentUpdateFail), false // The sides swapped, or the cell is a wall.
}

func (t *teamwork) answer(o Observation, s watch.Signal) []any {
	next := &errand{id: s.ID, hunt: s.Kind == "hunt", to: cell{s.X, s.Y}, score: o.You.Score}
	if next.hunt && !o.You.It {
		return []any{SignalUpdateIntent{ID: s.ID, Update: SignalUpdateIntentUpdateDecline}}
	}
	if s.Kind == "prize" {
		next.to = prize(o)
	}
	intents := append(t.end(SignalUpdateIntentUpdateFail), SignalUpdateIntent{ID: s.ID, Update: SignalUpdateIntentUpdateAck})
	if t.errand = next; next.hunt {
		return append(intents, ChaseIntent{})
	}
	return append(intents, StopIntent{}, MoveIntent{X: next.to.x, Y: next.to.y})
}

func (t *teamwork) end(update SignalUpdateIntentUpdate) []any {
	was := t.errand
	if t.errand = nil; was == nil {
		return nil
	}
	return []any{SignalUpdateIntent{ID: was.id, Update: update}}
}

// ask leaves to the mate what the mate is much nearer to.
func (t *teamwork) ask(o Observation) []any {
	target, request := prize(o), askPrize
	if o.You.It {
		target, request = cell{o.Rival.X, o.Rival.Y}, askHunt
	}
	if o.Tick < t.askedAt+askEvery || o.You.It && !o.Rival.Visible ||
		span(o.Mate.X, o.Mate.Y, target.x, target.y)+4 > span(o.You.X, o.You.Y, target.x, target.y) {
		return nil
	}
	t.askedAt = o.Tick
	return []any{request}
}

func prize(o Observation) cell {
	g := slices.MaxFunc(o.Gems, func(a, b ObservationGemsItem) int { return a.Value - b.Value })
	return cell{g.X, g.Y}
}

// ownGems leaves out the gems that the mate is nearer to, unless that is all of them.
func ownGems(o Observation) Observation {
	if o.Mate == nil {
		return o
	}
	own := slices.DeleteFunc(slices.Clone(o.Gems), func(g ObservationGemsItem) bool {
		return span(o.Mate.X, o.Mate.Y, g.X, g.Y) < span(o.You.X, o.You.Y, g.X, g.Y)
	})
	if len(own) > 0 {
		o.Gems = own
	}
	return o
}
