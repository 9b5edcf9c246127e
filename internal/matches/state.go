package matches

import (
	"cmp"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// State is the seat as the game and the studio see it, given who drives it and how ready it is.
func (o Occupant) State(driver, readiness string, pause Pause) *pb.SeatState {
	state := &pb.SeatState{
		Seat: o.Seat.Proto(), Controller: o.Controller, Driver: driver, Settings: o.Settings, Readiness: readiness,
		OwnerControl: o.OwnerControl, OwnerRoles: o.OwnerRoles, Tenure: o.Tenure,
	}
	if o.Name != "" {
		state.Commander, state.CommanderName = cmp.Or(o.PoolEntry, o.Commander), o.Name
	}
	if driver == driverPaused {
		state.Pause, driver = pause.proto(), driverHeld
	}
	if o.automated() {
		state.Card = o.Card(driver)
	}
	return state
}

// Card is the public face of an agent's or a policy's seat.
func (o Occupant) Card(mode string) *pb.Card {
	return &pb.Card{
		AiPlayer: true, Kind: o.Controller, Harness: o.Harness, HarnessVerified: o.HarnessVerified,
		Model: o.Model, ModelSelfReported: o.Model != "", Mode: mode,
	}
}

// Unheld returns the state of a seat that no holder has saved yet.
func (o Occupant) Unheld() *pb.SeatState {
	s := seat{Occupant: o, deploys: deploys{adopting: o.PolicyTurn}}
	return o.State(s.driver(), s.readiness(), Pause{})
}

// Stored returns the state of a seat as of a snapshot.
func (o Occupant) Stored(snapshot Snapshot) *pb.SeatState {
	if saved := snapshot.Seat(o); saved.Driver != "" {
		return o.State(saved.Driver, saved.Readiness, saved.Pause)
	}
	return o.Unheld()
}

// Prospect is an occupant whose match does not exist yet.
type Prospect struct {
	Occupant
	Present bool
	Library PolicyReport
}

// State is how the seat would stand if it were taken now.
func (p Prospect) State() *pb.SeatState {
	s := seat{Occupant: p.Occupant}
	if p.Present {
		s.presence.touch()
	}
	if p.Library.Policy != nil || p.Library.Pending != 0 {
		s.policy = &activePolicy{}
	}
	if p.Library.Refused != nil {
		s.deploys.trouble = p.Library.Refused.Code
	}
	return p.Occupant.State(s.driver(), s.readiness(), Pause{})
}
