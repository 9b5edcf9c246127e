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
