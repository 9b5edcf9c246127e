// Package ladderstest writes matches straight into a signed log, for tests that need more than they could play.
package ladderstest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/matchlog"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store"
)

// Ticks is the length of every match.
const Ticks = 100

// Match is the drafts of one match's entries.
type Match []matchlog.Draft

// Played is a final match that the server attests. Its sides are in order of rank, parted by " > " or, if they drew,
// " = ". A side's teams are parted by "&" and a team's seats by "+". A seat has an id, "bot" or "human".
func Played(result string) (m Match) {
	fields := strings.Fields(result)
	facts := entry.Result{
		GameVersion: "1", SurfaceHash: entry.Digest(nil), Replay: entry.Digest(nil), Clock: "realtime", Ticks: Ticks,
		Ending: entry.Final, Disposition: entry.Final, AttestedBy: "server", EndedAt: time.Now().UTC().Truncate(time.Second),
	}
	for i, rank := 0, 1; i < len(fields); i += 2 {
		if i > 0 && fields[i-1] == ">" {
			rank = i/2 + 1
		}
		s := entry.Side{Name: "side" + strconv.Itoa(i/2), Rank: rank, Outcome: "loss"}
		if rank == 1 && len(fields) > 1 && fields[1] == "=" {
			s.Outcome = "draw"
		} else if rank == 1 {
			s.Outcome = "win"
		}
		for t, team := range strings.Split(fields[i], "&") {
			for r, id := range strings.Split(team, "+") {
				s.Occupants = append(s.Occupants, entry.Occupant{
					Entrant: entrant(id), Team: s.Name + "-" + strconv.Itoa(t), Role: "role" + strconv.Itoa(r), Ticks: Ticks,
				})
			}
		}
		facts.Sides = append(facts.Sides, s)
	}
	row := entry.Row{Match: store.NewID("m"), Verdict: entry.Verdict{Rated: true, Pool: entry.DefaultPool, Weight: 1}}
	for _, s := range facts.Sides {
		for _, o := range s.Occupants {
			if o.Kind == entry.Commander || o.Kind == entry.PoolEntry {
				r := new(facts)
				r.Entrant, r.Side, r.Team, r.Outcome, r.Rank, r.Part = o.Entrant, s.Name, o.Team, s.Outcome, s.Rank, len(m)+1
				r.Drove = entry.Ticks{Live: Ticks}
				r.Seats, row.Result = []entry.Seat{{Team: o.Team, Role: o.Role, Drove: r.Drove}}, r
				m = append(m, matchlog.Draft{Row: row})
			}
		}
	}
	return m.With(func(row *entry.Row) { row.Result.Parts = len(m) })
}

func entrant(id string) entry.Entrant {
	switch {
	case id == entry.Bot || id == entry.Human:
		return entry.Entrant{Kind: id}
	case strings.HasPrefix(id, "p_"):
		return entry.Entrant{Kind: entry.PoolEntry, ID: id}
	}
	return entry.Entrant{Kind: entry.Commander, ID: id, Guest: id == "guest"}
}

// With edits every entry.
func (m Match) With(edit func(*entry.Row)) Match {
	for i := range m {
		edit(&m[i].Row)
	}
	return m
}

// Drove says who drove one entry's seat.
func (m Match) Drove(i int, ticks entry.Ticks) Match {
	m[i].Result.Drove, m[i].Result.Seats[0].Drove = ticks, ticks
	return m
}

// Amended is the row that gives the match another verdict, if its first entry has that index.
func (m Match) Amended(first int64, verdict entry.Verdict) Match {
	verdict.Pool = cmp.Or(verdict.Pool, entry.DefaultPool)
	return Match{{Row: entry.Row{Match: m[0].Match, Verdict: verdict, Amends: &entry.Amendment{First: first, Count: len(m)}}}}
}

// Append signs matches into a game's log.
func Append(t testing.TB, log *matchlog.Service, tenant store.Tenant, game string, matches ...Match) {
	t.Helper()
	drafts := slices.Concat(matches...)
	for _, d := range drafts {
		if d.Result != nil {
			d.Result.Game = game
		}
	}
	require.NoError(t, log.Append(t.Context(), tenant, game, drafts...))
}
