package matches

import (
	"context"
	"errors"
	"slices"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
)

// order is an agent's call that changes the game: intents, or a sequence. It is carried out once, whatever fails.
type order struct {
	// kind names it to an owner who must approve it, and shown is what they read.
	kind  string
	shown func() string
	key   string
	// texts tell a repeat from a reused key.
	texts []string
	// results are those known before it is sent.
	results  []outcomeOfInput
	streamed bool
	// send runs on the owner. Whatever it leaves unanswered, the game's echo settles.
	send func(*Receipt)
}

// place carries an order out, and returns what became of each part. One that is still open is unanswered.
func (m *Match) place(ctx context.Context, s *seat, o order) (results []outcomeOfInput, err error) {
	patience, cancel := context.WithTimeout(ctx, gameWait)
	defer cancel()
	if err := m.await(patience, m.link.caughtUp); err != nil {
		return nil, goneOr(err, errUnreachable)
	}
	var receipt *Receipt
	var held *move
	var refusal error
	if err := m.do(func() { receipt, refusal = m.admit(s, o); held = s.move }); err != nil || refusal != nil {
		return nil, errors.Join(err, refusal)
	}
	if held != nil && held.receipt == receipt {
		_ = m.await(ctx, held.answered) // it has a deadline of its own
		patience, cancel = context.WithTimeout(ctx, gameWait)
		defer cancel()
	}
	_ = m.await(patience, receipt.settled)

	read := func() { results = slices.Clone(receipt.Results) }
	if err := m.do(read); err != nil {
		if m.phase != ended {
			return nil, err // the next holder knows more
		}
		read()
	}
	if !m.cfg.Hosted {
		return results, nil
	}
	// No game would send these frames to the next holder, so nothing is acknowledged that is not stored.
	if err := m.commit(patience); errors.Is(err, ErrGone) {
		return nil, err
	} else if err != nil {
		return o.results, nil
	}
	return results, nil
}

func (m *Match) admit(s *seat, o order) (*Receipt, error) {
	key, digest := s.receiptKey(o.key), shortDigest(o.texts...)
	if first := s.ledger.byKey[key]; first != nil {
		if first.Digest != digest || len(first.Results) != len(o.results) {
			return nil, fault.New(fault.Invalid, "this key was used for other intents; use a new key for each new call")
		}
		return first, nil
	}
	asks := s.Settings.GetMandate().GetAutonomy() == settings.PerMove && slices.Contains(o.results, unanswered) && o.kind != ""
	switch {
	case s.left:
		return nil, errLeft
	case !settings.Grants(s.Settings, settings.Act):
		return nil, OutOfScope(settings.Act)
	case m.phase < running:
		return nil, fault.New(fault.Paused, "the match has not started; call game_ready, then game_wait")
	case m.unreachable():
		return nil, errUnreachable
	case asks && o.streamed:
		return nil, fault.New(fault.Forbidden, "your owner approves each move, which a stream cannot wait for; use game_act")
	case s.move != nil:
		return nil, fault.New(fault.ApprovalPending, "your last move still waits for your owner")
	}
	if err := m.standstill(); err != nil {
		return nil, err
	}
	receipt := s.ledger.open(key, digest, len(o.results))
	copy(receipt.Results, o.results)
	receipt.Streamed = o.streamed
	if asks {
		m.holdMove(s, o, receipt)
	} else {
		o.send(receipt)
		receipt.closeIfSettled()
	}
	return receipt, nil
}
