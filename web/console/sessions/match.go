package sessions

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/web/console"
)

// Match is a match as it was last stored, with its seats.
type Match struct {
	*pb.Match
	// Manifest is the version that it is pinned to.
	Manifest *manifest.Manifest
	Snapshot matches.Snapshot
	// Pulse is set by a page that has heard from the match's holder.
	Pulse *matches.Pulse

	roster []matches.Occupant
}

var errNoMatch = fault.New(fault.NotFound, "this game has no such match in this environment")

// Load reads the match that the path's {match} names. It does not wake one that sleeps.
func Load(v *console.Visit, l *lobby.Service) (*Match, error) {
	ctx, id := v.Context(), v.Param("match")
	row, err := l.Store.For(v.Tenant).GetMatch(ctx, id)
	if store.IsNotFound(err) || err == nil && row.Game != v.Game.ID {
		return nil, errNoMatch
	} else if err != nil {
		return nil, err
	}
	version, err := l.Tenants.Version(ctx, v.Tenant, row.Game, row.Version)
	if err != nil {
		return nil, err
	}
	m := &Match{Manifest: version.Manifest}
	if m.Match, m.Snapshot, err = lobby.Describe(m.Manifest, row); err != nil {
		return nil, err
	}
	roster, err := lobby.Holding{Store: l.Store, Tenant: v.Tenant, Match: id}.Roster(ctx)
	m.roster = roster.Seats
	for _, o := range m.roster {
		m.Seats = append(m.Seats, o.Stored(m.Snapshot))
	}
	if err == nil && m.Open() {
		m.Asleep, err = l.Asleep(ctx, v.Tenant, id)
	}
	return m, err
}

func (d Deps) withMatch(h func(*console.Visit, *Match) error) console.Handler {
	return func(v *console.Visit) error {
		m, err := Load(v, d.Lobby)
		if err != nil {
			return err
		}
		return h(v, m)
	}
}

// Open reports whether the match has yet to end.
func (m *Match) Open() bool { return m.GetState() != matches.StateEnded }

// Title names the match's pages.
func (m *Match) Title() string { return "Match " + ShortID(m.GetId()) }

// Path is that of the match's page, or of one under it.
func (m *Match) Path(v *console.Visit, under ...string) string {
	return v.Path(append([]string{"sessions", m.GetId()}, under...)...)
}

// ShortID is the end of a match's id, which is its random part.
func ShortID(id string) string { return id[max(0, len(id)-8):] }

func (m *Match) tick() int64 { return max(m.GetTick(), cmp.Or(m.Pulse, &matches.Pulse{}).Tick) }

func (m *Match) outcome(team string) string {
	if i := slices.IndexFunc(m.Snapshot.Standings, func(t matches.TeamStanding) bool { return t.Team == team }); i >= 0 {
		return m.Snapshot.Standings[i].Outcome
	}
	return matches.Running
}

func (m *Match) running() []string {
	return slices.DeleteFunc(slices.Clone(m.GetTeams()), func(team string) bool { return m.outcome(team) != matches.Running })
}

// state is a match's badge.
func state(m *pb.Match) (tone, text string) {
	switch disposition := m.GetResult().GetDisposition(); {
	case m.GetAsleep():
		return "", "asleep"
	case m.GetState() == matches.StateRunning:
		return "good", "running"
	case m.GetState() == matches.StateWaiting:
		return "warn", "waiting"
	case disposition == matches.Interrupted:
		return "bad", disposition
	case disposition == matches.Final:
		return "info", "finished"
	default:
		return "", disposition
	}
}

// verdict says who won a match that has run to its end.
func verdict(result *pb.MatchResult) string {
	var winners []string
	for _, team := range result.GetTeams() {
		if team.GetOutcome() == matches.Win {
			winners = append(winners, team.GetTeam())
		}
	}
	switch {
	case result.GetDisposition() != matches.Final:
		return ""
	case len(winners) > 0:
		return strings.Join(winners, ", ") + " won"
	case slices.ContainsFunc(result.GetTeams(), func(t *pb.TeamOutcome) bool { return t.GetOutcome() == matches.Draw }):
		return "draw"
	default:
		return "nobody won"
	}
}
