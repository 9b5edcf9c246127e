package policies

import (
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/web/console"
)

func (p section) pool(v *console.Visit) error {
	game, err := v.Surface()
	if err != nil {
		return err
	}
	var entries []*pb.PoolEntry
	if v.Game.Promoted != "" {
		asked := &pb.ListPoolRequest{Game: v.Game.ID, Role: v.Query("role"), All: true}
		if entries, err = p.roster.ListPool(v.Context(), v.Tenant, asked, v.After(), console.PageSize+1); err != nil {
			return err
		}
	}
	entries, next := console.Paged(entries, (*pb.PoolEntry).GetId)
	return v.Render(console.Page{Title: "The pool", Data: map[string]any{"entries": entries, "next": next}}, poolPage(v, game.Manifest, entries, next))
}

func (p section) set(state, done string) console.Handler {
	return func(v *console.Visit) error {
		entry, err := p.roster.Store.For(v.Tenant).GetPoolEntry(v.Context(), v.Param("entry"))
		if store.IsNotFound(err) || err == nil && (entry.Game != v.Game.ID || entry.State == commanders.PoolUnpublished) {
			return fault.New(fault.NotFound, "this game's pool has no such entry")
		} else if err != nil {
			return err
		}
		if err := p.roster.SetPoolState(v.Context(), v.Tenant, v.Param("entry"), state); err != nil {
			return err
		}
		// The form carries the list's filter and page.
		return v.Done(done, strings.TrimSuffix(v.Path(name, "pool")+"?"+v.R.URL.RawQuery, "?"))
	}
}
