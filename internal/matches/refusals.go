package matches

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

func refusalNote(kind string, s *seat, source string, tick int64, text string, why outcomeOfInput) Note {
	code, detail, _ := strings.Cut(string(why), ":")
	return Note{Sort: Sort{kind, s.id, source, code}, Tick: tick, Text: text, Detail: detail}
}

// noteRefusal notes an intent that the gate has kept from the game.
func (m *Match) noteRefusal(s *seat, source string, in screened, why outcomeOfInput) {
	n := refusalNote(IntentLine, s, source, m.tick, cmp.Or(in.text, in.sent), why)
	if n.Violation = in.violation; in.signal {
		n.Kind = SignalLine
	}
	m.note(n, 1)
}

// noteInput takes the game's word on an intent. Its own refusals are the record's last two entries by now.
func (m *Match) noteInput(s *seat, tick int64, in *pb.Input, result outcomeOfInput, signal, recorded bool) {
	if result == applied || result.ack().OK {
		m.gauge.applied(in.GetSource())
		return
	}
	n := refusalNote(IntentLine, s, in.GetSource(), tick, in.GetIntent(), result)
	if signal {
		n.Kind = SignalLine
	}
	if !recorded {
		m.note(n, 1)
	} else if !m.unstored() {
		n.Place, n.Text = Place{m.record.stored + m.record.count - 2, OnEntry}, ""
		m.gauge.trouble(n.Sort, 1, &n)
	}
}

// noteThought notes what went wrong in a call of a policy, once its status has it.
func (m *Match) noteThought(s *seat, t thought, failed bool) {
	if failure := s.policy.Status.LastError; failed {
		m.note(Note{Sort: Sort{PolicyLine, s.id, sourcePolicy, string(failure.Code)}, Tick: t.on.tick, Detail: strings.TrimSuffix(failure.Error(), ": ")}, 1)
	}
	if t.gaveUp {
		m.note(Note{Sort: Sort{PolicyLine, s.id, sourcePolicy, GaveUp}, Tick: t.on.tick}, 0)
	}
	if t.dropped > 0 {
		m.note(Note{Sort: Sort{IntentLine, s.id, sourcePolicy, TooMany}, Tick: t.on.tick, Detail: fmt.Sprint(t.dropped)}, int64(t.dropped))
	}
}

func (m *Match) noteWithheld(output string, seat SeatID, tick int64, v *manifest.Violation) {
	m.note(Note{Sort: Sort{Kind: WithheldLine, Seat: seat, Code: output}, Tick: tick, Violation: v}, 1)
}

// noteSilence notes an outage of the link when it is over, so that a healthy link needs no timer.
func (m *Match) noteSilence() {
	if m.link.attached && m.silent() {
		m.note(Note{Sort: Sort{Kind: LinkLine, Code: Silent}, Tick: m.tick, Detail: time.Since(m.link.heard).Round(100 * time.Millisecond).String()}, 1)
	}
}

// noteCall notes an agent's call that was refused whole. Any goroutine may call it.
func (m *Match) noteCall(kind string, s *seat, intents [][]byte, err error) {
	// These are no refusals: the match has moved, or the note is placeNoting's.
	if err == nil || fault.Is(err, fault.Internal) || fault.Is(err, fault.ApprovalFailed) {
		return
	}
	var text []byte
	for _, intent := range intents[:min(len(intents), MaxNoteBytes)] {
		text = append(append(text, intent[:min(len(intent), MaxNoteBytes)]...), ' ')
	}
	refusal := fault.From(err)
	m.post(func() {
		n := refusalNote(kind, s, sourceAgent, m.tick, strings.TrimSpace(clip(text)), outcomeOfInput(refusal.Code).with(refusal.Message))
		m.note(n, int64(max(1, len(intents))))
	})
}

// notePlan notes the intents for which a sequence was refused.
func (m *Match) notePlan(s *seat, intents [][]byte, acks []Ack) {
	m.post(func() {
		for i, ack := range acks {
			if !ack.OK {
				m.note(Note{Sort: Sort{SequenceLine, s.id, sourceAgent, ack.Code}, Tick: m.tick, Text: clip(intents[i]), Violation: ack.Violation}, 1)
			}
		}
	})
}

// placeNoting is place, and notes an order that its owner declined or let lapse.
func (m *Match) placeNoting(ctx context.Context, kind string, s *seat, o order) ([]outcomeOfInput, error) {
	// Only an order that waits for its owner is ever shown, and a repeated call's is not.
	var shown string
	var sent bool
	show, send := o.shown, o.send
	o.shown = func() string { shown = show(); return shown }
	o.send = func(r *Receipt) { sent = true; send(r) }
	results, err := m.place(ctx, s, o)
	if i := slices.IndexFunc(results, func(r outcomeOfInput) bool { return r == declined || r == expired }); i >= 0 {
		why := results[i].with(Unapproved)
		m.post(func() {
			if shown != "" && !sent {
				m.note(refusalNote(kind, s, sourceAgent, m.tick, shown, why), int64(len(results)))
			}
		})
	}
	return results, err
}
