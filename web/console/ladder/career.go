package ladder

import (
	"net/url"

	"github.com/seatline/seatline/internal/ladders"
	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/web/console"
)

type careerView struct {
	ladders.Career
	progress ladders.Progress
	system   int
	entries  rowsView
}

func (s *section) career(v *console.Visit) error {
	l, err := ladders.Named(v.Game.ID, "", v.Query("system"))
	if err != nil {
		return err
	}
	view := careerView{system: l.System}
	if view.progress, err = s.ladders.Refresh(v.Context(), v.Tenant, v.Game.ID, ladders.Briefly); err != nil {
		return err
	}
	if view.Career, err = s.ladders.Career(v.Context(), v.Tenant, v.Game.ID, v.Param("entrant")); err != nil {
		return err
	}
	if view.entries, err = s.listRows(v, matchlog.Filter{Entrant: view.Entrant.ID}); err != nil {
		return err
	}
	view.Pools = view.Pools[:min(len(view.Pools), maxPools)]
	return v.Render(console.Page{Title: called(view.Entrant), Live: pace}, careerPage(v, view))
}

// careerPath keeps the rating system that is being looked at.
func careerPath(v *console.Visit, id string) string {
	path := v.Path(name, "entrants", id)
	if system := v.Query("system"); system != "" {
		path += "?" + url.Values{"system": {system}}.Encode()
	}
	return path
}
