package matches

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches/pager"
)

// pageBytes leaves room in a 24,000-character result for a wait's events beside the observation.
const pageBytes = 19_000

// Page is an observation, or one part of a large one.
type Page struct {
	Observation jsontext.Value `json:"observation,omitzero"`
	Page        int            `json:"page,omitzero"`
	Pages       int            `json:"pages,omitzero"`
	// Continues is the path of a list item that was cut, and goes on in the next page.
	Continues string `json:"continues,omitzero"`
}

// ObserveRequest says what an agent wants to see.
type ObserveRequest struct {
	Caller
	Since  *int64
	Detail []string
	Fields []string
	// A page past the first is read from the snapshot that the first one took.
	Page int
}

// Observe returns what the seat sees.
func (m *Match) Observe(ctx context.Context, req ObserveRequest) (Page, error) {
	return visit(ctx, m, req.Caller, func(s *seat) (Page, error) {
		if req.Page > 1 {
			return m.laterPage(s, req.Page)
		}
		detail, ok := m.cfg.Manifest.Detail(s.id.Role, req.Detail)
		if !ok {
			return Page{}, fault.New(fault.Invalid, "detail names a section that this game does not have; see the observation topic")
		}
		for _, name := range req.Fields {
			if m.cfg.Manifest.Observation.Field(name) == nil {
				return Page{}, fault.New(fault.Invalid, "fields names something that is not a top-level field; see the observation topic")
			}
		}
		observation, tick, err := m.observeAt(ctx, s, detail, req.Since)
		if err != nil {
			return Page{}, err
		}
		if len(req.Fields) > 0 {
			observation = pager.Pick(observation, req.Fields)
		}
		m.deliveredToAgent(s, tick, observation)
		return m.firstPage(s, observation), nil
	})
}

// firstPage cuts a guarded observation into pages, and keeps them if there are several.
func (m *Match) firstPage(s *seat, observation jsontext.Value) Page {
	if len(observation) <= pageBytes {
		m.post(func() { s.looks.pages, s.activity.ObservationBytes = nil, int32(len(observation)) })
		return Page{Observation: observation}
	}
	parts := pager.Split(observation, pageBytes)
	pages := make([]Page, len(parts))
	for i, part := range parts {
		pages[i] = Page{Observation: part.Value, Page: i + 1, Pages: len(parts), Continues: part.Continues}
	}
	m.post(func() { s.looks.pages, s.activity.ObservationBytes = pages, int32(len(observation)) })
	return pages[0]
}

func (m *Match) laterPage(s *seat, number int) (Page, error) {
	var pages []Page
	if err := m.do(func() { pages = s.looks.pages }); err != nil {
		return Page{}, err
	}
	if number > len(pages) {
		return Page{}, fault.New(fault.Invalid, "the last snapshot has %d page(s); page 1 takes a new one", max(1, len(pages)))
	}
	return pages[number-1], nil
}

// MatchData returns the seat's constants as JSON, or nil if the game declares none.
func (m *Match) MatchData(ctx context.Context, c Caller) ([]byte, error) {
	return visit(ctx, m, c, func(s *seat) ([]byte, error) { return m.matchData(ctx, s) })
}
