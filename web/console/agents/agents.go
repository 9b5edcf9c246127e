// Package agents is the console's "Agents": a game's commanders, whether they are present, and their credentials.
//
// It acts through package commanders, so a revocation has reached every replica before its page answers.
// It reads no owner's chat.
package agents

import (
	"strings"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/web/console"
)

const (
	name    = "agents"
	refresh = 3 * time.Second
)

type section struct{ roster *commanders.Service }

// Mount adds the section.
func Mount(c *console.Console, roster *commanders.Service) {
	a, s := section{roster}, c.Section(name)
	s.Get("", a.list)
	s.Get("{commander}", a.with(a.show))
	s.Post("{commander}/rotate", "rotate-token", a.with(a.rotate))
	s.Post("{commander}/revoke", "revoke-all", a.with(a.revokeAll))
	s.Post("{commander}/connections/{connection}/revoke", "revoke-connection", a.with(a.revokeConnection))
}

func (a section) with(h func(*console.Visit, *pb.Commander) error) console.Handler {
	return func(v *console.Visit) error {
		c, err := a.roster.InGame(v.Context(), v.Tenant, v.Game.ID, v.Param("commander"))
		if err != nil {
			return err
		}
		v.Target(strings.TrimSpace(c.GetName() + " " + c.GetId() + " " + v.Param("connection")))
		return h(v, c)
	}
}

// agent is a commander with its presence.
type agent struct {
	Commander *pb.Commander `json:"commander"`
	Active    bool          `json:"active"`
}

func (a section) list(v *console.Visit) error {
	if v.Game.Promoted == "" {
		return v.Render(console.Page{Title: "Agents", Data: map[string]any{"agents": []agent{}, "next": ""}}, listPage(v, nil, ""))
	}
	found, next, err := a.roster.Search(v.Context(), v.Tenant, commanders.Search{
		Game: v.Game.ID, Words: strings.TrimSpace(v.Query("q")), Before: v.After(), Limit: console.PageSize,
	})
	if err != nil {
		return err
	}
	agents := make([]agent, len(found))
	for i, active := range a.roster.ActiveAmong(v.Context(), v.Tenant, found) {
		agents[i] = agent{found[i], active}
	}
	return v.Render(console.Page{Title: "Agents", Live: refresh, Data: map[string]any{"agents": agents, "next": next}}, listPage(v, agents, next))
}

type detail struct {
	Commander    *pb.Commander     `json:"commander"`
	Active       bool              `json:"active"`
	HasToken     bool              `json:"hasToken"`
	Connections  []*pb.Connection  `json:"connections"`
	Reservations []*pb.Reservation `json:"reservations"`
}

func (a section) show(v *console.Visit, c *pb.Commander) (err error) {
	ctx, d := v.Context(), detail{Commander: c}
	if d.HasToken, err = a.roster.Store.For(v.Tenant).HasCommanderToken(ctx, c.GetId()); err != nil {
		return err
	}
	if d.Reservations, err = a.roster.Reservations(ctx, v.Tenant, c); err != nil {
		return err
	}
	if d.Connections, err = a.roster.Connections(ctx, v.Tenant, c.GetId()); err != nil {
		return err
	}
	ids := make([]string, len(d.Connections))
	for i, connection := range d.Connections {
		ids[i] = connection.GetId()
	}
	var each []bool
	d.Active, each = a.roster.Active(ctx, v.Tenant, c.GetId(), ids)
	for i, active := range each {
		d.Connections[i].Active = active
	}
	settings, err := console.Marshal(c.GetSettings())
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: c.GetName(), Live: refresh, Data: d}, detailPage(v, d, settings))
}

func (a section) rotate(v *console.Visit, c *pb.Commander) error {
	token, err := a.roster.RotateToken(v.Context(), v.Tenant, c.GetId())
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "New token", Data: map[string]string{"token": token}}, tokenPage(v, c, token))
}

func (a section) revokeAll(v *console.Visit, c *pb.Commander) error {
	if err := a.roster.RevokeTokens(v.Context(), v.Tenant, c.GetId()); err != nil {
		return err
	}
	return v.Done("The commander has no token or connection now.", v.Path(name, c.GetId()))
}

func (a section) revokeConnection(v *console.Visit, c *pb.Commander) error {
	if err := a.roster.RevokeConnection(v.Context(), v.Tenant, c.GetId(), v.Param("connection")); err != nil {
		return err
	}
	return v.Done("The connection is revoked.", v.Path(name, c.GetId()))
}
