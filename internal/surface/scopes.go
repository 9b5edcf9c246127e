package surface

import "github.com/seatline/seatline/internal/manifest"

// Scopes returns the scopes that the game's modes support.
func Scopes(m *manifest.Manifest) []string {
	scopes := []string{"act"}
	if m.Control.Policy != nil {
		scopes = append(scopes, "policy")
	}
	if m.Control.Practice != nil {
		scopes = append(scopes, "practice")
	}
	if m.Control.Pool != nil {
		scopes = append(scopes, "publish")
	}
	if m.Control.Chat != nil {
		scopes = append(scopes, "say")
	}
	return scopes
}

// Modes returns the names of the modes that the game declares.
func Modes(m *manifest.Manifest) []string {
	c, modes := m.Control, []string{"intents"}
	for _, mode := range []struct {
		name     string
		declared bool
	}{
		{"sequence", c.Sequence != nil}, {"policy", c.Policy != nil}, {"practice", c.Practice != nil}, {"pool", c.Pool != nil},
		{"stream", c.Stream != nil}, {"chat", c.Chat != nil}, {"pausable", c.Pausable != nil}, {"signals", c.Signals != nil},
	} {
		if mode.declared {
			modes = append(modes, mode.name)
		}
	}
	return modes
}
