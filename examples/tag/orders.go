package tag

import (
	"errors"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/sdk/go/game"
)

const maxStops = 8

var (
	errMalformed = errors.New("that is not one of Tag's intents")
	signalID     = regexp.MustCompile(`^sg_\d{1,9}$`)
	updates      = []SignalUpdateIntentUpdate{"ack", "decline", "done", "fail", "cancel"}
)

// readIntent holds an intent to the manifest's bounds. The service does that for agents, but not for humans.
func readIntent(text jsontext.Value) (Intent, error) {
	intent, err := DecodeIntent(text)
	fits := err == nil
	switch in := intent.(type) {
	case MoveIntent:
		fits = cell{in.X, in.Y}.inside()
	case RouteIntent:
		fits = len(in.Stops) <= maxStops && !slices.ContainsFunc(in.Stops, func(s RouteIntentStopsItem) bool { return !cell{s.X, s.Y}.inside() })
	case SteerIntent:
		fits = min(in.DX, in.DY) >= -1 && max(in.DX, in.DY) <= 1
	case SignalUpdateIntent:
		fits = signalID.MatchString(in.ID) && slices.Contains(updates, in.Update)
	case SignalIntent:
		fits = fitsSignal(in.Signal.Value)
	}
	if err != nil || !fits {
		return nil, errMalformed
	}
	return intent, nil
}

// fitsSignal takes only signals to the team, which is one piece.
func fitsSignal(signal SignalIntentSignalVariant) bool {
	if meet, ok := signal.(SignalIntentSignalMeet); ok {
		return meet.To == SignalIntentSignalMeetToTeam && cell{meet.X, meet.Y}.inside()
	}
	return signal == askPrize.Signal.Value || signal == askHunt.Signal.Value
}

// Apply gives a piece an order.
func (w *world) Apply(seat game.Seat, text jsontext.Value, _ game.Context) error {
	intent, err := readIntent(text)
	if err != nil {
		return err
	}
	p, fielded := w.player(seat)
	if !fielded {
		return game.Refusal(ErrorCodeBenched)
	}
	switch intent := intent.(type) {
	case MoveIntent:
		return w.order(p, []cell{{intent.X, intent.Y}})
	case RouteIntent:
		var stops []cell
		for _, stop := range intent.Stops {
			stops = append(stops, cell{stop.X, stop.Y})
		}
		return w.order(p, stops)
	case SteerIntent:
		p.chasing, p.stops, p.heading = false, nil, cell{intent.DX, intent.DY}
	case ChaseIntent:
		if rival, _ := p.rivals(); !p.chasing {
			p.chasing, p.stops, p.heading = true, []cell{rival.knownAt}, cell{}
		}
	case StopIntent:
		return w.order(p, nil)
	case DashIntent:
		return p.dash()
	}
	return nil
}

func (w *world) order(p *player, stops []cell) error {
	for _, stop := range stops {
		if !w.arena.open(stop) {
			return game.Refusal(ErrorCodeWall)
		}
	}
	p.chasing, p.stops, p.heading = false, stops, cell{}
	return nil
}

func (p *player) dash() error {
	switch {
	case p.noDash:
		return game.Refusal(ErrorCodeHouseRule)
	case p.dashIn > 0 || p.frozen > 0:
		return game.Refusal(ErrorCodeDashNotReady)
	}
	p.dashIn = dashCooldown
	p.report.Dashes++
	return nil
}
