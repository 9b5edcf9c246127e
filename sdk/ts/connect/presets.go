package kit

import (
	"cmp"
	"slices"
)

// Preset is a shortcut for scopes and an autonomy level.
type Preset struct {
	ID       string   `json:"id"`
	Label    string   `json:"label"`
	Detail   string   `json:"detail"`
	Scopes   []string `json:"scopes"`
	Autonomy string   `json:"autonomy"`
	// Needs is the scope, if any, without which the preset makes no sense.
	Needs string `json:"needs"`
}

// Custom stands for settings that match no preset. It has no scopes or autonomy to apply.
var Custom = texts.Custom

// Presets are cut to the scopes that a game supports. One that would lack its point, grant nothing or
// repeat an earlier one is left out.
func Presets(supported []string) []Preset {
	var offered []Preset
	for _, preset := range texts.Presets {
		preset.Scopes = within(preset.Scopes, supported)
		useful := len(preset.Scopes) > 0 && (preset.Needs == "" || slices.Contains(supported, preset.Needs))
		if useful && match(offered, preset.Scopes, preset.Autonomy).ID == Custom.ID {
			offered = append(offered, preset)
		}
	}
	return offered
}

// PresetFor is the game's preset with these scopes and this autonomy, or else Custom. Scopes that the game
// does not support are ignored, and an empty autonomy is "autonomous".
func PresetFor(supported, scopes []string, autonomy string) Preset {
	return match(Presets(supported), within(scopes, supported), cmp.Or(autonomy, "autonomous"))
}

func match(presets []Preset, scopes []string, autonomy string) Preset {
	for _, preset := range presets {
		if preset.Autonomy == autonomy && slices.Equal(within(preset.Scopes, scopes), preset.Scopes) && slices.Equal(within(scopes, preset.Scopes), scopes) {
			return preset
		}
	}
	return Custom
}

func within(scopes, allowed []string) []string {
	return slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return !slices.Contains(allowed, scope) })
}
