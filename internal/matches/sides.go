package matches

import pb "github.com/seatline/seatline/gen/seatline/v1"

// Sides maps each allied team to its alliance. A team that is in none is a side by itself.
type Sides map[string]string

// SidesOf reads checked alliances.
func SidesOf(alliances []*pb.Alliance) Sides {
	sides := Sides{}
	for _, a := range alliances {
		for _, team := range a.GetTeams() {
			sides[team] = a.GetName()
		}
	}
	return sides
}

// Of names a team's side. No alliance has a team's name.
func (s Sides) Of(team string) string {
	if alliance, allied := s[team]; allied {
		return alliance
	}
	return team
}

// Opposed reports whether two teams are on different sides.
func (s Sides) Opposed(a, b string) bool { return s.Of(a) != s.Of(b) }
