package matchlog

import (
	"cmp"
	"maps"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/store"
)

// lineup is who played a match, and how its teams did.
type lineup struct {
	teams   []*pb.TeamOutcome
	sides   matches.Sides
	tenures []tenure
}

// entrant is an entry in the making.
type entrant struct {
	entry.Result
	// commander has its private facts. A pool entry's is its publisher.
	commander string
	tenures   []tenure
}

// entrants makes one entry for each commander and pool entry, however many seats and tenures it had.
func (l lineup) entrants(shared entry.Result) (all []*entrant) {
	byID := map[string]*entrant{}
	for _, t := range l.tenures {
		if who := t.entrant(); who.ID != "" && byID[who.ID] == nil {
			byID[who.ID] = &entrant{Result: entry.Result{Entrant: who}, commander: cmp.Or(t.Publisher, who.ID)}
			all = append(all, byID[who.ID])
		}
	}
	for _, t := range l.tenures {
		// What happens in a seat that an owner took from their commander is part of its entry.
		if e := byID[cmp.Or(t.entrant().ID, store.Value(t.Benched))]; e != nil {
			e.tenures = append(e.tenures, t)
			shared.SameOwnerOpposed = shared.SameOwnerOpposed || l.sides.Opposed(t.Team, e.tenures[0].Team)
		}
	}
	shared.Sides, shared.Parts = l.describeSides(), len(all)
	for i, e := range all {
		shared.Entrant, shared.Part = e.Entrant, i+1
		e.Result = shared
		l.judge(e)
	}
	return all
}

func (l lineup) judge(e *entrant) {
	sat, stayed := map[string]int64{}, map[string]bool{}
	for _, t := range e.tenures {
		e.count(t)
		if t.Benched == nil {
			sat[t.Team], stayed[t.Team] = sat[t.Team]+1+t.drove().Total(), stayed[t.Team] || t.last
		}
	}
	team := slices.MaxFunc(l.teams, func(a, b *pb.TeamOutcome) int { return cmp.Compare(sat[a.GetTeam()], sat[b.GetTeam()]) })
	e.Team, e.Side, e.Outcome, e.Rank = team.GetTeam(), l.sides.Of(team.GetTeam()), outcome(team), int(team.GetRank())
	switch {
	case e.Ending != entry.Final:
		e.Disposition = e.Ending
	case team.GetForfeited():
		e.Disposition = entry.Forfeit
	case !stayed[e.Team]:
		e.Disposition = entry.Abandoned
	default:
		e.Disposition = entry.Final
	}
}

// count adds a tenure. Those of one seat come together.
func (e *entrant) count(t tenure) {
	if n := len(e.Seats); n == 0 || e.Seats[n-1].Team != t.Team || e.Seats[n-1].Role != t.Role {
		e.Seats = append(e.Seats, entry.Seat{Team: t.Team, Role: t.Role})
	}
	seat := &e.Seats[len(e.Seats)-1]
	seat.Drove, e.Drove = seat.Drove.Plus(t.drove()), e.Drove.Plus(t.drove())
	for _, digest := range t.Policies {
		if len(seat.Policies) < entry.MaxPolicies && !slices.Contains(seat.Policies, digest) {
			seat.Policies = append(seat.Policies, digest)
		}
	}
	e.Help.Intents += t.stint.OwnerIntents
	e.Help.Mandates += t.stint.Mandates
	e.Help.Supervised = e.Help.Supervised || t.stint.Supervised
	if t.Controller == matches.Human {
		e.Help.Takeovers++
	}
}

func outcome(team *pb.TeamOutcome) string {
	if team.GetOutcome() == matches.Running {
		return ""
	}
	return team.GetOutcome()
}

func (l lineup) describeSides() (sides []entry.Side) {
	merit := func(outcome string) int {
		return slices.Index([]string{matches.Loss, "", matches.Draw, matches.Win}, outcome)
	}
	for _, team := range l.teams {
		name := l.sides.Of(team.GetTeam())
		if i := slices.IndexFunc(sides, func(s entry.Side) bool { return s.Name == name }); i < 0 {
			all := l.occupants(name)
			listed := min(len(all), entry.MaxOccupants)
			sides = append(sides, entry.Side{Name: name, Outcome: outcome(team), Rank: int(team.GetRank()), Occupants: all[:listed], Omitted: len(all) - listed})
		} else if merit(outcome(team)) > merit(sides[i].Outcome) {
			sides[i].Outcome = outcome(team)
		}
	}
	return sides
}

// occupants lists who had a side's seats, the longest first.
func (l lineup) occupants(side string) (all []entry.Occupant) {
	at := map[entry.Occupant]int{}
	add := func(t tenure, who entry.Entrant, ticks int64) {
		key := entry.Occupant{Entrant: who, Team: t.Team, Role: t.Role}
		if _, listed := at[key]; !listed {
			at[key], all = len(all), append(all, key)
		}
		all[at[key]].Ticks += ticks
	}
	for _, t := range l.tenures {
		switch {
		case l.sides.Of(t.Team) != side || t.Controller == matches.None:
		case t.Controller != matches.Bot:
			add(t, t.entrant(), t.drove().Total())
		case len(t.stint.Bots) == 0:
			add(t, entry.Entrant{Kind: entry.Bot, ID: t.stint.Level}, 0)
		default:
			for _, level := range slices.Sorted(maps.Keys(t.stint.Bots)) {
				add(t, entry.Entrant{Kind: entry.Bot, ID: level}, t.stint.Bots[level])
			}
		}
	}
	slices.SortStableFunc(all, func(a, b entry.Occupant) int { return cmp.Compare(b.Ticks, a.Ticks) })
	return all
}
