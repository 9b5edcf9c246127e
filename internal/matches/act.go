package matches

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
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
	// Stream says that they came by the stream, whose limit they then count against too.
	Stream bool
}

// Act sends an agent's intents through the gate to the game, and returns their acks in order.
func (m *Match) Act(ctx context.Context, req ActRequest) ([]Ack, error) {
	return visit(ctx, m, req.Caller, func(s *seat) (_ []Ack, err error) {
		defer func() { m.noteCall(IntentLine, s, req.Intents, err) }()
		if mode := m.cfg.Manifest.Control.Stream; req.Stream && (mode == nil || len(req.Intents) > mode.IntentsPerTick) {
			return nil, fault.New(fault.Invalid, "a message of the stream can hold only control.stream.intentsPerTick intents")
		}
		intents := screen(m.cfg.Manifest, s.id.Role, req.Intents)
		o := order{kind: MoveApproval, key: req.Key, streamed: req.Stream, send: func(r *Receipt) { m.sendIntents(s, req.Decision, intents, r) }}
		var passed []string
		for i, in := range intents {
			intents[i].streamed = req.Stream
			o.texts, o.results = append(o.texts, in.text), append(o.results, in.refusal)
			if in.refusal == "" {
				passed = append(passed, in.text)
			}
		}
		o.shown = func() string { return "[" + strings.Join(passed, ",") + "]" }
		// Passing a turn is a move too. It has no ack, so one result stands for the owner's answer.
		if len(intents) == 0 && m.cfg.Lockstep {
			o.results = []outcomeOfInput{unanswered}
			o.send = func(r *Receipt) {
				if r.Results[0] = applied; m.authority(s, sourceAgent) == "" {
					m.sendIntents(s, req.Decision, nil, r)
				}
			}
		}
		results, err := m.placeNoting(ctx, IntentLine, s, o)
		if err != nil {
			return nil, err
		}
		if len(intents) == 0 && slices.ContainsFunc(results, func(r outcomeOfInput) bool { return r == declined || r == expired }) {
			return nil, fault.New(fault.ApprovalFailed, "your owner has not approved passing this turn")
		}
		acks := make([]Ack, len(intents))
		for i, in := range intents {
			acks[i] = results[i].ack()
			acks[i].Violation = in.violation
		}
		return acks, nil
	})
}

// sendIntents passes a call's intents to the game, and closes the turn that they answer.
func (m *Match) sendIntents(s *seat, decision int64, intents []screened, receipt *Receipt) {
	turn, moved := m.turn(s), len(intents) == 0
	stale := decision != 0 && (turn == nil || turn.decision != decision)
	for i, in := range intents {
		result := cmp.Or(in.refusal, staleDecision)
		if !stale {
			result = m.gate(s, sourceAgent, in)
		}
		if receipt.Results[i] = result; result != unanswered {
			s.activity.note(m.tick, in.text, result)
			m.noteRefusal(s, sourceAgent, in, result)
			continue
		}
		m.apply(s, sourceAgent, in.text, receipt.ref(i), m.tick, m.ticksIn(gameWait))
		moved = moved || !in.signal
	}
	// A call with no intents passes. One that only signals, or was all refused here, leaves the turn open.
	if turn != nil && !stale && moved && !s.left {
		m.answer(s, nil)
	}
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
