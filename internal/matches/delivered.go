package matches

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/policyrunner"
)

// delivery is the last observation that a seat's agent or policy got. It shares its text with the one that was handed over.
type delivery struct {
	serial, tick int64
	// An agent's is guarded, and a policy's as the game sent it.
	guarded []byte
	raw     string
}

func (m *Match) keepDelivery(s *seat, d delivery) {
	m.refs++ // which gives a serial that rises through every tenure and epoch
	d.serial = m.cfg.Epoch<<32 + m.refs
	s.looks.delivered = d
}

// deliveredToAgent runs outside the owner.
func (m *Match) deliveredToAgent(s *seat, tick int64, observation []byte) {
	m.post(func() { m.keepDelivery(s, delivery{tick: tick, guarded: observation}) })
}

// deliveredToPolicy passes over a call that never reached the policy.
func (m *Match) deliveredToPolicy(s *seat, t thought) {
	if _, failed := errors.AsType[*policyrunner.Error](t.err); failed || t.err == nil {
		m.keepDelivery(s, delivery{tick: t.on.tick, raw: t.on.data})
	}
}

// DeliveredRequest asks for a seat's last delivery, unless it is the one with this serial.
type DeliveredRequest struct {
	Seat  SeatID
	Known int64
}

// Delivered is an observation as a seat's agent or policy got it. Its serial is 0 if the occupant has had none from this holder.
type Delivered struct {
	Shot
	// To is [Agent] or [Policy].
	To string `json:"to,omitzero"`
	// MatchData is set if the seat has fetched it.
	MatchData jsontext.Value `json:"matchData,omitzero"`
}

// Delivered only reads: it asks the game for nothing, is nobody's presence, and does not keep the match awake.
func (m *Match) Delivered(_ context.Context, req DeliveredRequest) (last Delivered, err error) {
	var d delivery
	var found bool
	err = m.do(func() {
		if s := m.byID[req.Seat]; s != nil {
			d, last.MatchData, found = s.looks.delivered, s.looks.matchData, true
		}
	})
	switch last.Serial, last.Tick = d.serial, d.tick; {
	case err == nil && !found:
		return last, fault.New(fault.NotFound, "the match has no such seat")
	case d.serial == 0 || d.serial == req.Known:
		last.MatchData = nil
	case d.guarded != nil:
		last.To, last.View = Agent, d.guarded
	default:
		last.To = Policy
		last.View, _ = m.cfg.Manifest.Observation.Clean(nil, []byte(d.raw)) // It passed on its way to the policy.
	}
	return last, err
}
