package matches

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	recentIntents     = 20
	recentIntentBytes = 300
)

// Activity is what an owner is shown of their agent's own play.
type Activity struct {
	Recent           []RecentIntent   `json:"recent,omitempty"`
	Rejections       map[string]int32 `json:"rejections,omitempty"`
	ObservationBytes int32            `json:"observationBytes,omitzero"`
}

// RecentIntent is an intent with what became of it.
type RecentIntent struct {
	Tick   int64  `json:"tick"`
	Intent string `json:"intent,omitzero"`
	Code   string `json:"code"`
}

func (a Activity) clone() Activity {
	a.Recent, a.Rejections = slices.Clone(a.Recent), maps.Clone(a.Rejections)
	return a
}

func (a *Activity) note(tick int64, intent string, result outcomeOfInput) {
	if result.ack().OK {
		result = applied
	} else {
		if a.Rejections == nil {
			a.Rejections = map[string]int32{}
		}
		a.Rejections[string(result)]++
	}
	if len(intent) > recentIntentBytes {
		intent = strings.ToValidUTF8(intent[:recentIntentBytes], "") + "…"
	}
	a.Recent = append(a.Recent[max(0, len(a.Recent)+1-recentIntents):], RecentIntent{tick, intent, string(result)})
}

// Console shows a seat to its owner. It does not count as presence, and keeps no match awake.
func (m *Match) Console(ctx context.Context, c Caller) (console *pb.SeatConsole, err error) {
	if _, err := m.Sync(ctx, c.Revision); err != nil {
		return nil, err
	}
	refusal := errLeft
	err = m.do(func() {
		s := m.byID[c.Seat]
		if s == nil || s.Commander != c.Commander {
			return
		}
		now := Snapshot{Started: m.phase >= running, Tick: m.tick, Standings: m.standings}
		for _, other := range m.seats {
			if other == s || other.pause.holds() {
				now.Seats = append(now.Seats, other.outline())
			}
		}
		if console, refusal = now.Console(s.Occupant), nil; s.move != nil {
			console.Approvals = append(console.Approvals, s.move.proto(s.id.Role))
		}
	})
	return console, cmp.Or(err, refusal)
}

// Console shows a seat as it was stored, which for a sleeping match is as it is.
func (s Snapshot) Console(o Occupant) *pb.SeatConsole {
	saved := s.Seat(o)
	console := &pb.SeatConsole{
		State: o.Stored(s), Phase: "lobby", Tick: s.Tick, Outcome: Running, Present: saved.Driver == driverLive,
		Rejections: maps.Clone(saved.Activity.Rejections), ObservationBytes: saved.Activity.ObservationBytes,
	}
	if s.Started {
		console.Phase, console.Outcome = "match", standings(s.Standings).outcome(o.Seat.Team)
	}
	for _, other := range s.Seats {
		if other.Pause.holds() {
			console.Paused = append(console.Paused, &pb.PausedSeat{Seat: other.Seat.Proto(), Pause: other.Pause.proto()})
		}
	}
	for _, recent := range saved.Activity.Recent {
		console.Intents = append(console.Intents, &pb.RecentIntent{Tick: recent.Tick, Intent: recent.Intent, Code: recent.Code})
	}
	if saved.Policy != nil {
		console.Policy = saved.Policy.Status.Rounded().console()
	}
	return console
}

func (p *PolicyStatus) console() *pb.PolicyConsole {
	count := func(n int64) int32 { return int32(min(n, math.MaxInt32)) }
	console := &pb.PolicyConsole{
		Version: int32(p.Version), Imported: p.Imported, Calls: count(p.Calls), Timeouts: count(p.Timeouts), Errors: count(p.Errors),
		MeanMs: p.MeanMs, MaxMs: p.MaxMs, IntentsEmitted: count(p.IntentsEmitted), IntentsRejected: count(p.IntentsRejected),
		Rejections: map[string]int32{}, Logs: p.Logs, GaveUp: p.GaveUp,
	}
	for code, n := range p.Rejections {
		console.Rejections[code] = count(n)
	}
	if p.LastError != nil {
		console.LastError = p.LastError.Error()
	}
	return console
}
