package series

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// Programs are the built policies of each entrant and reference, by its name and then by role.
type Programs map[string]map[string]policyrunner.Program

// Digest names a program.
func Digest(p policyrunner.Program) string {
	sum := sha256.Sum256(p.Code)
	return hex.EncodeToString(sum[:])
}

// Freeze takes a spec that has passed [Check], with its scenarios' options laid over the game's defaults.
func Freeze(spec Spec, m *manifest.Manifest, game Game, programs Programs) (f Frozen, err error) {
	f = Frozen{
		Name: spec.Name, GameVersion: m.Version, Scenarios: spec.Scenarios, Runs: spec.Runs,
		Replays: spec.Replays == nil || *spec.Replays, Guardrails: spec.Guardrails,
		Terms: Terms{
			Game: game, Track: spec.Track, Sandbox: policyrunner.Version, Permutations: spec.Permutations,
			Budget: spec.Budget, PracticeSeeds: spec.PracticeSeeds, Rating: spec.Rating,
		},
	}
	for _, e := range spec.Entrants {
		f.Entrants = append(f.Entrants, e.lineup(m, programs[e.Name]))
	}
	for _, e := range spec.References {
		f.References = append(f.References, e.lineup(m, programs[e.Name]))
	}
	for _, s := range spec.Scenarios {
		s.Name = ""
		f.Terms.Scenarios = append(f.Terms.Scenarios, s)
	}
	opponents := f.References
	if spec.Track != Gauntlet && len(spec.Scenarios[0].Sides) > 1 {
		opponents = f.Entrants
	}
	for _, o := range opponents {
		f.Terms.Opponents = append(f.Terms.Opponents, o.Roles)
	}
	f.ComparisonHash, err = f.Terms.Hash()
	return f, err
}

// Modelled reports whether the entrant's model has a role.
func (e Entrant) Modelled(role string) bool {
	return e.Model != nil && slices.Contains(e.Model.Roles, role)
}

func (e Entrant) lineup(m *manifest.Manifest, programs map[string]policyrunner.Program) Lineup {
	l := Lineup{Name: e.Name, Roles: map[string]Driver{}}
	for _, role := range m.Roles.Values {
		switch program, has := programs[role]; {
		case e.Modelled(role):
			l.Roles[role] = Driver{Model: e.Model.Name, Plays: e.Model.Plays}
		case has:
			l.Roles[role] = Driver{Policy: Digest(program)}
		default:
			l.Roles[role] = Driver{Bot: e.Bot}
		}
	}
	return l
}

// Hash is the SHA-256 of the terms' canonical JSON.
func (t Terms) Hash() (string, error) {
	text, err := json.Marshal(t)
	if err == nil {
		err = (*jsontext.Value)(&text).Canonicalize()
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:]), err
}

// Lineup finds an entrant or a reference.
func (f Frozen) Lineup(name string) Lineup {
	all := slices.Concat(f.Entrants, f.References)
	return all[slices.IndexFunc(all, func(l Lineup) bool { return l.Name == name })]
}

// Scenario finds a scenario.
func (f Frozen) Scenario(name string) Scenario {
	return f.Scenarios[slices.IndexFunc(f.Scenarios, func(s Scenario) bool { return s.Name == name })]
}

// Model returns the lineup's model and the roles that it has, in alphabetical order. With none, both are zero.
func (l Lineup) Model() (model Driver, roles []string) {
	for role, d := range l.Roles {
		if d.Model != "" {
			model, roles = d, append(roles, role)
		}
	}
	slices.Sort(roles)
	return model, roles
}

// AuthoringRuns is how many times an entrant authors its policies.
func (f Frozen) AuthoringRuns(l Lineup) int {
	if model, _ := l.Model(); model.Plays == Policy {
		return f.Runs
	}
	return 0
}
