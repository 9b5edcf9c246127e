package ladders

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Entrant is a commander or a pool entry as it is called today. The log has only its ID.
type Entrant struct {
	ID, Kind string
	// Name is a player's text, and empty for a guest or a retired commander. A pool entry has its publisher's.
	Name string
	// Version is a pool entry's.
	Version int32
}

// Names has entrants by id.
type Names map[string]Entrant

// Of has only the ID for one that is not known.
func (n Names) Of(id string) Entrant {
	e := n[id]
	e.ID = id
	return e
}

// Entrants finds those of a game that have these ids.
func (s *Service) Entrants(ctx context.Context, t store.Tenant, game string, ids []string) (Names, error) {
	rows, err := s.Store.For(t).NameEntrants(ctx, ids)
	names := Names{}
	for _, row := range rows {
		if row.Game != game {
			continue
		}
		e := Entrant{row.ID, entry.Commander, row.Name, row.Version}
		if e.Version > 0 {
			e.Kind = entry.PoolEntry
		}
		names[e.ID] = e
	}
	return names, err
}

// Career is all that has counted for an entrant.
type Career struct {
	Entrant Entrant
	// Record sums Pools, which are in the order of their names.
	Record Record
	Pools  []PoolStanding
}

// PoolStanding is an entrant's standing in one pool.
type PoolStanding struct {
	Pool string
	Standing
}

// Career is empty for an entrant of the game that has not played.
func (s *Service) Career(ctx context.Context, t store.Tenant, game, id string) (Career, error) {
	names, err := s.Entrants(ctx, t, game, []string{id})
	if err != nil {
		return Career{}, err
	}
	rows, err := s.Store.For(t).ListStandingsOfEntrant(ctx, db.ListStandingsOfEntrantParams{Game: game, Entrant: id})
	if err != nil {
		return Career{}, err
	} else if len(names)+len(rows) == 0 {
		return Career{}, fault.New(fault.NotFound, "the game has no such commander or pool entry")
	}
	career := Career{Entrant: names.Of(id)}
	for _, row := range rows {
		standing, err := decode(row.Standing)
		if err != nil {
			return Career{}, err
		}
		// An amendment can leave a standing with nothing in it.
		if standing != (Standing{}) {
			career.Record, career.Pools = career.Record.plus(standing.Record), append(career.Pools, PoolStanding{row.Pool, standing})
		}
	}
	return career, nil
}

// Effect is what one entry did to its entrant's standing, under the match's last verdict.
type Effect struct {
	Pool  string
	Moves Moves
}

// Effects has those of a log's entries that have counted, by index.
func (s *Service) Effects(ctx context.Context, t store.Tenant, game string, indexes []int64) (map[int64]Effect, error) {
	rows, err := s.Store.For(t).ListLadderSteps(ctx, db.ListLadderStepsParams{Game: game, Positions: indexes})
	if err != nil {
		return nil, err
	}
	effects := map[int64]Effect{}
	for _, row := range rows {
		effect := Effect{Pool: row.Pool}
		if err := json.Unmarshal(row.Moves, &effect.Moves); err != nil {
			return nil, err
		}
		effects[row.Position] = effect
	}
	return effects, nil
}
