package simulation

import (
	"context"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

const (
	lookEvery = 500 * time.Millisecond
	// stallLimit is how long a simulator may take over one tick, or be silent.
	stallLimit = 10 * time.Second
)

// Played is a simulation that has come to its end, or that a fault has stopped.
type Played struct {
	// Match has its result.
	Match    *pb.Match
	Snapshot matches.Snapshot
	// Fault is matches.PolicyFault or matches.GuardFault if the result means nothing.
	Fault string
	// Policies has every seat that was given one, and Failed those whose policy never took the seat.
	Policies map[matches.SeatID]*matches.PolicyStatus
	Failed   map[matches.SeatID]bool
	// Record has an entry a line. It is nil unless it was asked for, and short enough to keep.
	Record []byte
}

// Follow returns when the match has stopped. It calls alive with the tick about twice a second, and gives up if that fails.
func (sim *Simulation) Follow(ctx context.Context, alive func(tick int64) error) (Played, error) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	// A game's heartbeat can go on while the game itself hangs, so it is the tick that is watched.
	tick, moved := sim.Tick(), time.Now()
	for {
		select {
		case <-sim.done:
			return sim.played()
		case <-ctx.Done():
			return Played{}, ctx.Err()
		case <-ticker.C:
		}
		if now := sim.Tick(); now > tick || sim.Thinking() {
			tick, moved = now, time.Now()
		} else if time.Since(moved) > stallLimit {
			return Played{}, errSimulator("stopped answering")
		}
		if err := alive(tick); err != nil {
			return Played{}, err
		}
	}
}

func (sim *Simulation) played() (Played, error) {
	last := sim.scratch.last
	if last.End == nil {
		return Played{}, errors.New("the simulation stopped before its end")
	}
	if how := last.End.Result.GetDisposition(); how != matches.Final && how != matches.Truncated && last.End.Fault == "" {
		return Played{}, errSimulator("failed or fell silent")
	}
	p := Played{
		Match: proto.CloneOf(sim.job), Snapshot: last.Snapshot, Fault: last.End.Fault, Record: sim.scratch.record,
		Policies: map[matches.SeatID]*matches.PolicyStatus{}, Failed: map[matches.SeatID]bool{},
	}
	p.Match.Result = last.End.Result
	for seat, shelf := range sim.scratch.policies {
		if playing := last.Snapshot.Seat(matches.Occupant{Seat: seat}).Policy; playing != nil {
			p.Policies[seat] = playing.Status.Rounded()
		} else {
			p.Policies[seat], p.Failed[seat] = shelf.failed, true
		}
	}
	// A game that plays without waiting for the start gives an outcome that is not the policies'.
	if len(last.Snapshot.Withheld) > 0 || p.Fault == "" && !last.Snapshot.Started {
		p.Fault = matches.GuardFault
	}
	return p, nil
}

// errSimulator never has the module's own words: they are the studio's, and may be anything.
func errSimulator(how string) error {
	return fault.New(fault.GameUnreachable, "the game's simulator %s, so the run has no outcome", how)
}
