package matches

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

const maxDirectiveBytes = 2000

// Steering is the directive that an agent has given its policy.
type Steering struct {
	Directive jsontext.Value `json:"directive"`
	// Until is the last tick that is thought on with it; 0 never lapses.
	Until int64 `json:"until,omitzero"`
}

// at returns the directive for a tick, or nil for the policy's default.
func (s *Steering) at(tick int64) jsontext.Value {
	if s == nil || s.Until > 0 && tick > s.Until {
		return nil
	}
	return s.Directive
}

// DirectRequest steers a seat's policy.
type DirectRequest struct {
	Caller
	Mode     string
	Params   []byte
	TTLTicks int64
}

// Directed is the result of Direct.
type Directed struct {
	OK        bool                `json:"ok"`
	Code      string              `json:"code,omitzero"`
	Violation *manifest.Violation `json:",embed"` //nolint:staticcheck // its JSON library knows this option
	*Steering
}

// Direct hands the running policy a directive for the next ticks. It never waits for the policy.
func (m *Match) Direct(ctx context.Context, req DirectRequest) (Directed, error) {
	return visit(ctx, m, req.Caller, func(s *seat) (result Directed, refusal error) {
		if err := m.do(func() { result, refusal = m.direct(s, req) }); err != nil {
			return result, errors.Join(err, refusal)
		}
		return result, refusal
	})
}

func (m *Match) direct(s *seat, req DirectRequest) (Directed, error) {
	switch {
	case !settings.Grants(s.Settings, settings.Policy):
		return Directed{}, OutOfScope(settings.Policy)
	case s.policy == nil && (s.deploys.resume != nil || s.deploys.adopting > 0):
		return Directed{}, fault.New(fault.Busy, "your policy is being started; try again shortly")
	case s.policy == nil || s.policy.Status.GaveUp || len(s.policy.Modes) == 0:
		return Directed{}, fault.New(fault.ModeUnavailable, "no policy that declares modes is playing in your seat; deploy one first")
	}
	modes, err := policyrunner.ParseModes(s.policy.Modes)
	if err != nil {
		return Directed{}, err
	}
	directive, violation := modes.Directive(req.Mode, req.Params)
	if violation == nil && len(directive) > maxDirectiveBytes {
		violation = &manifest.Violation{Code: "too_long", Path: "params", Expected: "2,000 bytes at most"}
	}
	if violation != nil {
		if s.policy.Status.Imported {
			violation = &manifest.Violation{Code: violation.Code} // its names are someone else's text
		}
		return Directed{Code: string(invalid), Violation: violation}, nil
	}
	steering := &Steering{Directive: directive}
	if req.TTLTicks > 0 {
		steering.Until = min(m.tick+req.TTLTicks, maxNumber)
	}
	s.policy.Steering = steering
	m.saveSoon()
	return Directed{OK: true, Steering: steering}, nil
}
