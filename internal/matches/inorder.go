package matches

import (
	"context"
	"time"
)

// orderWait is how long an act waits for the one that was sent just before it.
const orderWait, orderPoll = 5 * time.Millisecond, 250 * time.Microsecond

// NextAct is an act that was sent while an earlier one was still open. Calls can overtake each other on their way here.
type NextAct struct {
	ActRequest
	// After is the earlier one's key.
	After string
}

// NextActed is Early, and nothing was done, if the earlier act has not been taken.
type NextActed struct {
	Acks  []Ack
	Early bool
}

// ActNext is Act, once the earlier act has been passed to the game.
func (m *Match) ActNext(ctx context.Context, req NextAct) (NextActed, error) {
	for waited := time.Duration(0); waited < orderWait; waited += orderPoll {
		var taken bool
		if _, err := m.find(req.Caller, func(s *seat) { taken = s.ledger.byKey[s.receiptKey(req.After)] != nil }); err != nil {
			break // Act will say why
		}
		if taken {
			acks, err := m.Act(ctx, req.ActRequest)
			return NextActed{Acks: acks}, err
		}
		time.Sleep(orderPoll)
	}
	return NextActed{Early: true}, nil //nolint:nilerr // the caller then tries Act, which says what is wrong
}
