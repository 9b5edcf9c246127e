package bench

import (
	"io"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	service "github.com/seatline/seatline/internal/bench"
	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/web/console"
)

// maxInterim is the most trials for which the standings are computed while the series runs.
const maxInterim = 500

// running is what a page shows of a series that has not ended.
type running struct {
	models    []string
	standings *results.Section
}

// standingsAt holds until another trial is played.
type standingsAt struct {
	played    int64
	standings *results.Section
}

func (s *section) list(v *console.Visit) error {
	rows, err := s.series.List(v.Context(), v.Tenant, v.Game.ID, v.After(), console.PageSize+1)
	if err != nil {
		return err
	}
	rows, next := console.Paged(rows, (*pb.Series).GetId)
	return v.Render(console.Page{Title: "Bench", Live: 2 * refresh}, listPage(v, rows, next))
}

// find gives the series of the visit's path, if it is of the visit's game.
func (s *section) find(v *console.Visit) (*pb.Series, error) {
	found, err := s.series.Get(v.Context(), v.Tenant, v.Param("series"))
	if err == nil && found.GetGame() != v.Game.ID {
		return nil, service.ErrNotFound
	}
	return found, err
}

func (s *section) show(v *console.Visit) error {
	found, err := s.find(v)
	if err != nil {
		return err
	}
	page := console.Page{Title: found.GetName()}
	if found.GetState() == series.Running {
		sofar, err := s.interim(v, found)
		if page.Live = refresh; err != nil {
			return err
		}
		return v.Render(page, seriesPage(v, found, sofar, nil))
	}
	r, err := s.report(v, found.GetId(), func() (*report, error) {
		facts, err := s.series.Facts(v.Context(), v.Tenant, found.GetId())
		if err != nil {
			return nil, err
		}
		return reportOf(facts)
	})
	if err != nil {
		return err
	}
	page.Data = r.Summary
	return v.Render(page, seriesPage(v, found, running{}, r))
}

func (s *section) interim(v *console.Visit, found *pb.Series) (sofar running, err error) {
	entrants, err := s.entrants(v, found)
	for _, entrant := range entrants {
		if model, _ := entrant.Model(); model.Model != "" {
			sofar.models = append(sofar.models, entrant.Name)
		}
	}
	if err != nil || found.GetPlayed() == 0 || found.GetTrials() > maxInterim {
		return sofar, err
	}
	key, played := reportKey{v.Tenant, found.GetId()}, int64(found.GetPlayed())
	if kept, _ := s.interims.Get(key); kept.played == played {
		sofar.standings = kept.standings
		return sofar, nil
	}
	facts, err := s.series.Facts(v.Context(), v.Tenant, found.GetId())
	if err != nil {
		return sofar, err
	}
	computed, err := results.Compute(facts)
	if err == nil {
		sofar.standings = new(computed.StandingsSection())
		sofar.standings.Title = "Standings so far"
		s.interims.Add(key, standingsAt{played, sofar.standings})
	}
	return sofar, err
}

// entrants are frozen, so they are read once.
func (s *section) entrants(v *console.Visit, found *pb.Series) ([]series.Lineup, error) {
	r, err := s.report(v, found.GetId()+"/entrants", func() (*report, error) {
		facts, err := s.series.Facts(v.Context(), v.Tenant, found.GetId())
		return &report{Summary: results.Summary{Series: facts.Frozen}}, err
	})
	if err != nil {
		return nil, err
	}
	return r.Series.Entrants, nil
}

func (s *section) abort(v *console.Visit) error {
	found, err := s.find(v)
	if err == nil {
		err = s.series.Abort(v.Context(), v.Tenant, found.GetId())
	}
	if err != nil {
		return err
	}
	return v.Done("The series has ended. The trials that were played keep their results.", v.Path(name, "series", found.GetId()))
}

func (s *section) exportSeries(v *console.Visit, replays bool, send func(string, io.Reader) error) error {
	found, err := s.find(v)
	if err != nil {
		return err
	}
	return s.series.Export(v.Context(), v.Tenant, found.GetId(), replays, send)
}
