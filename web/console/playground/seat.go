package playground

import (
	"context"
	"errors"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/web/console"
)

const (
	// A match that its operator has left starts, and ends, by itself.
	readySeconds, playSeconds = 600, 3600
	abandonAfter              = 30
)

// sit starts a match against bots on the game's simulator.
func (d Deps) sit(v *console.Visit, t table) error {
	ctx, m := v.Context(), t.game.Manifest
	if t.match != nil {
		return fault.New(fault.Conflict, "you have a seat already; leave it first")
	}
	module, err := simulation.Find(ctx, d.Lobby.Store, d.Lobby.Tenants, v.Tenant, m.ID, m.Version)
	if errors.Is(err, simulation.ErrNoSimulator) {
		return fault.New(fault.Conflict, "this version has no simulator to play on. Run one, or have your game seat the commander %s of the owner %s",
			t.commander.GetId(), t.commander.GetOwner())
	} else if err != nil {
		return err
	}
	req := &pb.CreateMatchRequest{
		Game: m.ID, Clock: v.Form("clock"), Hosted: module != nil, ReadySeconds: new(int32(readySeconds)), AbandonAfter: abandonAfter,
	}
	if !m.Teams.Has(v.Form("team")) || !m.Roles.Has(v.Form("seat-role")) {
		return fault.New(fault.Invalid, "choose one of the game's teams, and one of its roles")
	}
	for _, team := range m.Teams.Values {
		for _, role := range m.Roles.Values {
			a := &pb.Assignment{Team: team, Role: role, Kind: matches.Bot, Settings: &pb.Settings{BotLevel: new(v.Form("bots"))}}
			if team == v.Form("team") && role == v.Form("seat-role") {
				a.Kind, a.Owner, a.Commander = matches.Agent, t.commander.GetOwner(), t.commander.GetId()
				a.Settings.Mandate = &pb.Mandate{WhenAbsent: settings.AbsentPolicy}
			}
			req.Assignments = append(req.Assignments, a)
		}
	}
	options, err := d.Lobby.Tenants.LayerOptions(ctx, v.Tenant, m, "")
	if err != nil {
		return err
	}
	if t.match, err = d.Lobby.CreateTrial(ctx, v.Tenant, req, options, int64(playSeconds*m.TickRate)); err != nil {
		return err
	}
	v.Target(t.match.GetId())
	if module == nil {
		if err := d.offer(v, t.match); err != nil {
			return err
		}
	}
	return v.Done("You have a seat. Call game_ready, and the match starts.", v.Path(name)+"?tool=game_ready")
}

func (d Deps) offer(v *console.Visit, match *pb.Match) error {
	ctx := v.Context()
	err := simulation.Offer(ctx, d.Lobby.Store, v.Tenant, match, func(topic string) { d.Lobby.Commanders.Wakeups.Wake(ctx, topic) }, nil)
	if err == nil {
		return nil
	}
	if errors.Is(err, simulation.ErrNotTaken) {
		err = fault.New(fault.Busy, "the game's simulator is busy; try again shortly")
	}
	// If this fails too, the match is abandoned by itself.
	_, _ = cluster.Abort.Call(context.WithoutCancel(ctx), d.Router, cluster.Address{Tenant: v.Tenant, Match: match.GetId()}, struct{}{})
	return err
}

// leave ends a match that the playground made. In one of the game's own, it only gives the seat to a bot.
func (d Deps) leave(v *console.Visit, t table) (err error) {
	v.Target(t.match.GetId())
	switch seat := t.seat().GetSeat(); {
	case seat == nil:
	case t.match.GetMaxTicks() > 0:
		_, err = cluster.Abort.Call(v.Context(), d.Router, cluster.Address{Tenant: v.Tenant, Match: t.match.GetId()}, struct{}{})
	default:
		_, err = d.Lobby.Assign(v.Context(), v.Tenant, t.match.GetId(), &pb.Assignment{Team: seat.GetTeam(), Role: seat.GetRole(), Kind: matches.Bot})
	}
	if err != nil && !errors.Is(err, cluster.ErrEnded) {
		return err
	}
	return v.Done("You have left the seat.", v.Path(name))
}
