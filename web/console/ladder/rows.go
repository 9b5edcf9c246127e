package ladder

import (
	"strconv"
	"strings"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/web/console"
)

// rowsView is some of the log's rows, with who they name and what they did to the ladders.
type rowsView struct {
	rows    []entry.Signed
	next    string
	names   ladders.Names
	effects map[int64]ladders.Effect
}

func (s *section) rows(v *console.Visit) error {
	filter := matchlog.Filter{Match: strings.TrimSpace(v.Query("match")), Entrant: strings.TrimSpace(v.Query("entrant"))}
	view, err := s.listRows(v, filter)
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "Log", Live: pace}, logPage(v, view, filter != matchlog.Filter{}))
}

func (s *section) listRows(v *console.Visit, filter matchlog.Filter) (view rowsView, err error) {
	if v.After() != "" {
		if filter.Below, err = strconv.ParseInt(v.After(), 10, 64); err != nil {
			return view, fault.New(fault.Invalid, "after must be the number of a row")
		}
	}
	rows, err := s.log.List(v.Context(), v.Tenant, v.Game.ID, filter, console.PageSize+1)
	if err != nil {
		return view, err
	}
	rows, next := console.Paged(rows, func(row entry.Signed) string { return strconv.FormatInt(row.Index, 10) })
	view, err = s.describe(v, rows)
	view.next = next
	return view, err
}

func (s *section) describe(v *console.Visit, rows []entry.Signed) (view rowsView, err error) {
	var ids []string
	var indexes []int64
	for _, row := range rows {
		if row.Result == nil {
			continue
		}
		ids, indexes = append(ids, row.Result.Entrant.ID), append(indexes, row.Index)
		for _, occupant := range opponents(row.Result) {
			ids = append(ids, occupant.ID)
		}
	}
	view.rows = rows
	if view.names, err = s.ladders.Entrants(v.Context(), v.Tenant, v.Game.ID, ids); err != nil {
		return view, err
	}
	view.effects, err = s.ladders.Effects(v.Context(), v.Tenant, v.Game.ID, indexes)
	return view, err
}

// maxOpponents are named in a line.
const maxOpponents = 3

// opponents has whoever sat longest on each other side, and one more than a line names if there are more.
func opponents(r *entry.Result) (all []entry.Entrant) {
	for _, side := range r.Sides {
		if side.Name != r.Side && len(side.Occupants) > 0 && len(all) <= maxOpponents {
			all = append(all, side.Occupants[0].Entrant)
		}
	}
	return all
}
