package manifest

import "math"

// allSections is the word that asks for every section of an observation.
const allSections = "all"

// ThinkEvery is the number of ticks from one call of a policy to the next. It is 1 in a game without policies.
func (m *Manifest) ThinkEvery() int {
	if m.Control.Policy == nil {
		return 1
	}
	return max(1, int(math.Round(float64(m.TickRate)/m.Control.Policy.Hz)))
}

// Detail returns the sections to render in full for a role: its defaults and those asked for, in declared order.
// It returns false if it is asked for a section that the game does not have.
func (m *Manifest) Detail(role string, asked []string) ([]string, bool) {
	scope := m.ObservationScope
	if scope == nil {
		return nil, len(asked) == 0
	}
	wanted := map[string]bool{}
	for _, section := range scope.Defaults[role] {
		wanted[section] = true
	}
	for _, section := range asked {
		if section != allSections && !scope.Sections.Has(section) {
			return nil, false
		}
		wanted[section] = true
	}
	var sections []string
	for _, section := range scope.Sections.Values {
		if wanted[section] || wanted[allSections] {
			sections = append(sections, section)
		}
	}
	return sections, true
}
