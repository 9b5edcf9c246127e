package ladders

import (
	"slices"

	"github.com/seatline/seatline/internal/matchlog/entry"
)

// match is a match that counts.
type match struct {
	verdict entry.Verdict
	// entries are those of entrants that have a standing, and sides holds the same by side.
	entries []entry.Row
	sides   []side
}

// side is allies of whom at least one has a standing.
type side struct {
	entry.Side
	members []int // indexes of entries
	// size is how many players it is rated as.
	size int
}

// counting takes all of a match's entries, and returns false if it counts for nobody.
func counting(rows []entry.Row, verdict entry.Verdict) (match, bool) {
	facts := rows[0].Result
	if !facts.Counts(verdict) {
		return match{}, false
	}
	// A guest exists for one match. With a standing, it would be a fresh opponent to beat every time.
	m := match{verdict: verdict, entries: slices.DeleteFunc(rows, func(row entry.Row) bool { return row.Result.Entrant.Guest })}
	perTeam, largest := map[string]int{}, 0
	for _, row := range m.entries {
		perTeam[row.Result.Team]++
		largest = max(largest, perTeam[row.Result.Team])
	}
	for _, logged := range facts.Sides {
		s, teams := side{Side: logged}, map[string]bool{}
		for _, occupant := range logged.Occupants {
			teams[occupant.Team] = true
		}
		for i, row := range m.entries {
			if row.Result.Side == s.Name {
				s.members, teams[row.Result.Team] = append(s.members, i), true
			}
		}
		// A team is as strong whether one entrant fills its seats or several do. Only more teams make a larger side.
		if s.size = len(teams) * largest; len(s.members) > 0 {
			m.sides = append(m.sides, s)
		}
	}
	return m, len(m.sides) > 0
}

// record is one member's record of this match alone.
func (m match) record(s side, member int) Record {
	result, counts := m.entries[member].Result, Counts{}
	switch {
	case result.Disposition == entry.Forfeit:
		counts.Forfeits++
	case result.Disposition == entry.Abandoned:
		counts.Abandoned++
	case s.Outcome == "win":
		counts.Wins++
	case s.Outcome == "draw":
		counts.Draws++
	default:
		counts.Losses++
	}
	if len(m.sides) == 1 {
		return Record{Exhibition: counts}
	}
	record := Record{Rated: counts, Drove: result.Drove}
	if result.Help != (entry.Help{}) {
		record.Helped++
	}
	return record
}

// credit is the part of a gain that a member keeps: the part of its seats' ticks that it drove itself.
func (m match) credit(s side, member int) float64 {
	result := m.entries[member].Result
	if result.Disposition != entry.Final {
		return 0
	}
	var ticks int64
	for _, seat := range result.Seats {
		var anyone int64
		for _, occupant := range s.Occupants {
			if occupant.Team == seat.Team && occupant.Role == seat.Role {
				anyone += occupant.Ticks
			}
		}
		ticks += max(anyone, seat.Drove.Total())
	}
	if ticks == 0 {
		return 1 // decided before the first tick, as when an opponent never came
	}
	return min(1, float64(result.Drove.Live+result.Drove.Policy)/float64(ticks))
}
