package ladder

import (
	"slices"

	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/web/console"
)

// maxPools are offered in the list. Any other can be named in the URL.
const maxPools = 200

type ladderView struct {
	ladders.Ladder
	progress ladders.Progress
	pools    []string
	rungs    []ladders.Rung
	next     string
}

func (s *section) ladder(v *console.Visit) (err error) {
	ctx, view := v.Context(), ladderView{}
	if view.Ladder, err = ladders.Named(v.Game.ID, v.Query("pool"), v.Query("system")); err != nil {
		return err
	}
	if view.progress, err = s.ladders.Refresh(ctx, v.Tenant, v.Game.ID, ladders.Briefly); err != nil {
		return err
	}
	if view.pools, err = s.ladders.Pools(ctx, v.Tenant, v.Game.ID, "", maxPools); err != nil {
		return err
	}
	rungs, err := s.ladders.Rungs(ctx, v.Tenant, view.Ladder, v.After(), console.PageSize+1)
	if err != nil {
		return err
	}
	view.rungs, view.next = console.Paged(rungs, func(r ladders.Rung) string { return r.Cursor })
	return v.Render(console.Page{Title: "Ladder", Live: pace}, ladderPage(v, view))
}

// poolOptions has the pool that is shown first, so that it is the one chosen even when the URL does not name it.
func (view ladderView) poolOptions() (options []string) {
	others := slices.DeleteFunc(slices.Clone(view.pools), func(pool string) bool { return pool == view.Pool })
	for _, pool := range append([]string{view.Pool}, others...) {
		options = append(options, pool, "Pool: "+pool)
	}
	return options
}

func systemOptions() (options []string) {
	for _, system := range ladders.Systems {
		options = append(options, system, systemNames[system])
	}
	return options
}
