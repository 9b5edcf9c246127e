package playground

import (
	"cmp"
	"slices"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/surface"
	"github.com/seatline/seatline/web/console"
)

// table is one operator's playground.
type table struct {
	// game is the version that its commander is shown.
	game *surface.Surface
	// commander is nil before its first use, and match while it has no seat.
	commander *pb.Commander
	match     *pb.Match

	tool   surface.Tool
	fields []field
	answer *answer
}

func owner(v *console.Visit) string { return "console:" + v.Operator.ID }

func usable(v *console.Visit) bool { return v.Tenant.Env == store.Test && v.Game.Promoted != "" }

func (d Deps) load(v *console.Visit, tool string) (t table, err error) {
	own, err := d.Lobby.Commanders.List(v.Context(), v.Tenant, v.Game.ID, owner(v), "", 1)
	if len(own) > 0 {
		t.commander = own[0]
	}
	if id := t.commander.GetMatch(); id != "" && err == nil {
		t.match, err = d.Lobby.Get(v.Context(), v.Tenant, id)
	}
	if err == nil {
		t.game, err = d.Lobby.Tenants.Version(v.Context(), v.Tenant, v.Game.ID, cmp.Or(t.match.GetVersion(), v.Game.Promoted))
	}
	if err != nil {
		return t, err
	}
	i := slices.IndexFunc(t.game.Tools, func(t surface.Tool) bool { return t.Name == tool || tool == "" })
	if i < 0 {
		return t, fault.New(fault.NotFound, "this game has no such tool")
	}
	t.tool = t.game.Tools[i]
	t.fields, err = fieldsOf(t.tool)
	return t, err
}

// seat is the commander's in its match, or nil.
func (t table) seat() *pb.SeatState {
	for _, s := range t.match.GetSeats() {
		if s.GetCommander() == t.commander.GetId() {
			return s
		}
	}
	return nil
}

func (d Deps) show(v *console.Visit) error {
	if !usable(v) {
		return v.Render(console.Page{Title: "Playground"}, unusable(v))
	}
	t, err := d.load(v, v.Query("tool"))
	if err != nil {
		return err
	}
	t.suggest(v.Query("intent"))
	return v.Render(console.Page{Title: "Playground", Live: 2 * time.Second}, page(v, t))
}

// inTest gives an action the operator's table, with its commander made if this is the first.
func (d Deps) inTest(action func(*console.Visit, table) error) console.Handler {
	return func(v *console.Visit) error {
		if !usable(v) {
			return fault.New(fault.Conflict, "the playground needs a version that is promoted in the test environment")
		}
		t, err := d.load(v, v.Param("tool"))
		if err == nil && t.commander == nil {
			t.commander, err = d.Lobby.Commanders.Enrol(v.Context(), v.Tenant, &pb.CreateCommanderRequest{
				Game: v.Game.ID, Owner: owner(v), Name: "Playground",
				Settings: &pb.Settings{Mandate: &pb.Mandate{}}, // not the game's default, which may need an owner to approve
			})
		}
		if err != nil {
			return err
		}
		err = action(v, t)
		if err == nil || fault.Is(err, fault.Internal) {
			return err
		}
		return v.Render(console.Page{Title: "Playground", Problem: err}, page(v, t))
	}
}
