package matches

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

// These keep a sequence within one message to the game, and its acks within one result.
const (
	maxSequenceIntents = 512
	maxSequenceBytes   = 24_000
)

// Step is a sequence's intents for one tick, counted from the one at which the game takes it.
type Step struct {
	In      int64
	Intents [][]byte
}

// SequenceRequest replaces a seat's sequence. With no steps it only cancels.
type SequenceRequest struct {
	Caller
	Steps    []Step
	CancelOn []string
	// Key is needed, as for an [ActRequest].
	Key string
}

// Scheduled is the answer to a sequence. An ack that is OK has passed the checks; only OK says that all are scheduled.
type Scheduled struct {
	OK bool   `json:"ok"`
	ID string `json:"id,omitzero"`
	// Code is that of the first ack to fail, or of the whole.
	Code string `json:"code,omitzero"`
	Acks []Ack  `json:"acks"`
}

// Sequence hands the game a plan, all of it or none, and returns once the game holds it.
func (m *Match) Sequence(ctx context.Context, req SequenceRequest) (Scheduled, error) {
	return visit(ctx, m, req.Caller, func(s *seat) (result Scheduled, err error) {
		var intents [][]byte
		for _, step := range req.Steps {
			intents = append(intents, step.Intents...)
		}
		defer func() { m.noteCall(SequenceLine, s, intents, err) }()
		plan, acks, err := planSequence(m.cfg.Manifest, s.id, req)
		if err != nil {
			return result, err
		}
		if i := slices.IndexFunc(acks, func(a Ack) bool { return !a.OK }); i >= 0 {
			m.notePlan(s, intents, acks)
			return Scheduled{Code: acks[i].Code, Acks: acks}, nil
		}
		shown := showSequence(plan)
		o := order{
			key: req.Key, texts: []string{shown}, shown: func() string { return shown }, results: []outcomeOfInput{unanswered},
			send: func(r *Receipt) {
				if r.Results[0] = m.sendSequence(s, plan, r.ref(0)); r.Results[0] != unanswered {
					m.note(refusalNote(SequenceLine, s, sourceAgent, m.tick, shown, r.Results[0]), int64(max(1, len(acks))))
				}
			},
		}
		if len(req.Steps) > 0 {
			o.kind = SequenceApproval // stopping needs no approval
		}
		results, err := m.placeNoting(ctx, SequenceLine, s, o)
		if err != nil {
			return result, err
		}
		whole := results[0].ack()
		result = Scheduled{OK: whole.OK, Code: whole.Code, Acks: slices.Repeat([]Ack{whole}, len(acks))}
		if whole.OK && len(req.Steps) > 0 {
			result.ID = sequenceID(shortDigest(req.Commander, req.Key))
		}
		return result, nil
	})
}

// planSequence makes the checks that need only the manifest.
func planSequence(m *manifest.Manifest, seat SeatID, req SequenceRequest) (plan *pb.Sequence, acks []Ack, err error) {
	mode, kinds := m.Control.Sequence, m.Event.Field("kind").Node
	switch {
	case mode == nil:
		return nil, nil, fault.New(fault.ModeUnavailable, "this game has no sequences")
	case len(req.Steps) > mode.MaxSteps:
		return nil, nil, fault.New(fault.Invalid, "steps must have %d items at most", mode.MaxSteps)
	case slices.ContainsFunc(req.CancelOn, func(kind string) bool { return !kinds.Has(kind) }):
		return nil, nil, fault.New(fault.Invalid, "cancelOn must be an array of event kinds; see the events topic")
	}
	plan = &pb.Sequence{Seat: seat.Proto(), CancelOn: slices.Compact(slices.Sorted(slices.Values(req.CancelOn)))}
	for i, step := range req.Steps {
		switch {
		case step.In < 0 || step.In > int64(mode.MaxTicksAhead):
			return nil, nil, fault.New(fault.Invalid, "steps[%d].in must be 0 to %d", i, mode.MaxTicksAhead)
		case i > 0 && step.In < req.Steps[i-1].In+int64(mode.MinSpacingTicks):
			return nil, nil, fault.New(fault.Invalid, "steps[%d].in must be at least %d past that of the step before", i, mode.MinSpacingTicks)
		case len(step.Intents) == 0 || len(step.Intents) > IntentsPerAct(m):
			return nil, nil, fault.New(fault.Invalid, "steps[%d].intents must have 1 to %d items", i, IntentsPerAct(m))
		case len(acks)+len(step.Intents) > maxSequenceIntents:
			return nil, nil, fault.New(fault.Invalid, "a sequence can have %d intents at most", maxSequenceIntents)
		}
		planned := &pb.Step{In: step.In}
		for _, in := range screen(m, seat.Role, step.Intents) {
			if in.signal {
				return nil, nil, fault.New(fault.Invalid, "steps[%d] has a signal; send those with game_act", i)
			}
			in.refusal = cmp.Or(in.refusal, applied)
			planned.Intents, acks = append(planned.Intents, in.text), append(acks, in.ack())
		}
		plan.Steps = append(plan.Steps, planned)
	}
	if proto.Size(plan) > maxSequenceBytes {
		return nil, nil, fault.New(fault.Invalid, "a sequence can have %d bytes of intents at most", maxSequenceBytes)
	}
	return plan, acks, nil
}

func showSequence(plan *pb.Sequence) string {
	steps := make([]string, len(plan.GetSteps()))
	for i, step := range plan.GetSteps() {
		steps[i] = fmt.Sprintf(`{"in":%d,"intents":[%s]}`, step.GetIn(), strings.Join(step.GetIntents(), ","))
	}
	cancelOn, _ := json.Marshal(plan.GetCancelOn())
	return fmt.Sprintf(`{"steps":[%s],"cancelOn":%s}`, strings.Join(steps, ","), cancelOn)
}

func (m *Match) sendSequence(s *seat, plan *pb.Sequence, ref string) outcomeOfInput {
	if refusal := m.authority(s, sourceAgent); refusal != "" {
		return refusal
	}
	if !m.prepay(s, plan.GetSteps()) {
		return rateLimited
	}
	plan.Ref, plan.Passes = ref, m.cfg.Lockstep && !s.policyActs() && len(plan.GetSteps()) > 0
	if !m.cfg.Lockstep {
		plan.Lapses = m.tick + m.ticksIn(gameWait)
	} else if plan.GetPasses() {
		s.feed.latest = nil
	}
	m.link.send(&pb.Command{Kind: &pb.Command_Sequence{Sequence: plan}})
	return unanswered
}

// prepay reports whether the seat's allowance, as it refills, covers every step. It charges now what
// the refill will not cover, so that no other call can spend it.
func (m *Match) prepay(s *seat, steps []*pb.Step) bool {
	now, limit := m.rateClock(), s.rates.intents
	perTick := float64(limit.Limit()) / float64(m.cfg.Manifest.TickRate)
	have := limit.TokensAt(now)
	least, left, at := have, have, int64(0)
	for _, step := range steps {
		left = min(float64(limit.Burst()), left+perTick*float64(step.GetIn()-at)) - float64(len(step.GetIntents()))
		if left < -1e-9 {
			return false
		}
		least, at = min(least, left), step.GetIn()
	}
	s.sequence.prepaid = int(math.Round(have - least))
	limit.ReserveN(now, s.sequence.prepaid)
	return true
}
