package matches

import (
	"time"

	"golang.org/x/time/rate"
)

// rates are one seat's allowances. Those of modes that the game lacks are nil.
type rates struct{ intents, signals, stream *rate.Limiter }

func newRates(cfg Config) rates {
	control := cfg.Manifest.Control
	r := rates{intents: rate.NewLimiter(rate.Limit(control.Intents.PerSecond), control.Intents.Burst)}
	if mode := control.Signals; mode != nil {
		r.signals = rate.NewLimiter(rate.Limit(mode.PerSecond), mode.Burst)
	}
	if mode := control.Stream; mode != nil {
		burst := mode.IntentsPerTick
		if !cfg.Lockstep {
			burst *= 2 // two ticks' messages can arrive together
		}
		r.stream = rate.NewLimiter(rate.Limit(mode.IntentsPerTick*cfg.Manifest.TickRate), burst)
	}
	return r
}

// allow charges one intent, if it may pass. Signals have an allowance of their own.
func (r rates) allow(now time.Time, in screened) bool {
	switch {
	case in.signal:
		return r.signals.AllowN(now, 1)
	case in.streamed && r.stream.TokensAt(now) < 1:
		return false
	default:
		return r.intents.AllowN(now, 1) && (!in.streamed || r.stream.AllowN(now, 1))
	}
}

// rateClock is the time that rates count: in lockstep the game's own, so that results do not depend on speed.
func (m *Match) rateClock() time.Time {
	if !m.cfg.Lockstep {
		return time.Now()
	}
	perSecond := int64(m.cfg.Manifest.TickRate)
	return time.Unix(m.tick/perSecond, m.tick%perSecond*int64(time.Second)/perSecond)
}
