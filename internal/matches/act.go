package matches

import (
	"context"
	"errors"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

// gameWait is how long a call waits for the game, and how long an agent's intent stays good.
const gameWait = 5 * time.Second

var errUnreachable = fault.New(fault.GameUnreachable, "the game is not answering; try again shortly")

// IntentsPerAct is the most intents that one call may send.
func IntentsPerAct(m *manifest.Manifest) int { return min(maxIntentsPerAct, m.Control.Intents.Burst) }

// ActRequest is one call's intents.
type ActRequest struct {
	Caller
	Intents [][]byte
	// Key is needed: a call that is repeated with it is applied once.
	Key string
	// Decision, if not 0, is the turn that the intents are meant for.
	Decision int64
}

// Act sends an agent's intents through the gate to the game, and returns their acks in order.
func (m *Match) Act(ctx context.Context, req ActRequest) ([]Ack, error) {
	return visit(ctx, m, req.Caller, func(s *seat) ([]Ack, error) {
		intents := screen(m.cfg.Manifest, s.id.Role, req.Intents)
		ctx, cancel := context.WithTimeout(ctx, gameWait)
		defer cancel()
		if err := m.await(ctx, m.link.caughtUp); err != nil {
			return nil, goneOr(err, errUnreachable)
		}

		var receipt *Receipt
		var refusal error
		if err := m.do(func() { receipt, refusal = m.admit(s, req, intents) }); err != nil || refusal != nil {
			return nil, errors.Join(err, refusal)
		}
		_ = m.await(ctx, receipt.settled) // whatever is still open is reported as unconfirmed

		acks := make([]Ack, len(intents))
		read := func() {
			for i, in := range intents {
				if acks[i] = receipt.Results[i].ack(); in.refusal != "" {
					acks[i] = in.ack()
				}
			}
		}
		if err := m.do(read); err != nil {
			if m.phase != ended {
				return nil, err // the next holder knows more
			}
			read()
		}
		if !m.cfg.Hosted {
			return acks, nil
		}
		// No game would send these frames to the next holder, so nothing is acknowledged that is not stored.
		if err := m.commit(ctx); errors.Is(err, ErrGone) {
			return nil, err
		} else if err != nil {
			for i, in := range intents {
				if in.refusal == "" {
					acks[i] = unanswered.ack()
				}
			}
		}
		return acks, nil
	})
}

func (m *Match) admit(s *seat, req ActRequest, intents []screened) (*Receipt, error) {
	texts := make([]string, len(intents))
	for i, in := range intents {
		texts[i] = in.text
	}
	key, digest := shortDigest(req.Key), shortDigest(texts...)
	if first := s.ledger.byKey[key]; first != nil {
		if first.Digest != digest || len(first.Results) != len(intents) {
			return nil, fault.New(fault.Invalid, "this key was used for other intents; use a new key for each new call")
		}
		return first, nil
	}
	switch {
	case !settings.Grants(s.Settings, settings.Act):
		return nil, OutOfScope(settings.Act)
	case m.phase < running:
		return nil, fault.New(fault.Paused, "the match has not started; call game_ready, then game_wait")
	case m.unreachable():
		return nil, errUnreachable
	}

	turn := m.turn(s)
	stale := req.Decision != 0 && (turn == nil || turn.decision != req.Decision)
	receipt, sent := s.ledger.open(key, digest, len(intents)), false
	for i, in := range intents {
		if stale {
			receipt.Results[i] = staleDecision
		} else if receipt.Results[i] = m.gate(s, sourceAgent, in); receipt.Results[i] == unanswered {
			m.apply(s, sourceAgent, in.text, receipt.ref(i), m.tick, m.ticksIn(gameWait))
			sent = true
		}
	}
	// A call whose intents were all refused here leaves the turn open; one with none passes.
	if turn != nil && !stale && (sent || len(intents) == 0) {
		m.answer(s, nil)
	}
	receipt.closeIfSettled()
	return receipt, nil
}

// apply sends the game an intent that has passed the gate. In realtime it is good for a number of ticks.
func (m *Match) apply(s *seat, source, intent, ref string, decided, goodFor int64) {
	command := &pb.Apply{Seat: s.id.Proto(), Ref: ref, Intent: intent, Source: source, Decided: decided}
	if !m.cfg.Lockstep {
		command.Lapses = decided + goodFor
	}
	m.link.send(&pb.Command{Kind: &pb.Command_Apply{Apply: command}})
}

// OutOfScope is the refusal of a call that needs a scope.
func OutOfScope(scope string) error {
	return fault.New(fault.OutOfScope, "your owner has not granted the %s scope", scope)
}

// goneOr keeps ErrGone, which sends a caller to the next holder, and replaces any other error.
func goneOr(err, otherwise error) error {
	if errors.Is(err, ErrGone) {
		return err
	}
	return otherwise
}
