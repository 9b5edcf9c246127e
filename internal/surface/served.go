package surface

import (
	"slices"

	"github.com/seatline/seatline/internal/manifest"
)

// feature is something that a manifest can declare, beyond the intents that every game has.
type feature struct {
	name     string
	served   bool
	scope    string // the scope that it brings, if any
	declared func(*manifest.Manifest) bool
}

// features is the one list of what the service serves. Scopes, tools, topics and skills all ask it.
var features = []feature{
	{name: "sequence", declared: func(m *manifest.Manifest) bool { return m.Control.Sequence != nil }},
	{name: "js", served: true, scope: "policy", declared: hasRuntime("js")},
	{name: "wasm", served: true, scope: "policy", declared: hasRuntime("wasm")},
	{name: "practice", served: true, scope: "practice", declared: func(m *manifest.Manifest) bool { return m.Control.Practice != nil }},
	{name: "pool", served: true, scope: "publish", declared: func(m *manifest.Manifest) bool { return m.Control.Pool != nil }},
	{name: "stream", declared: func(m *manifest.Manifest) bool { return m.Control.Stream != nil }},
	{name: "chat", scope: "say", declared: func(m *manifest.Manifest) bool { return m.Control.Chat != nil }},
	{name: "pausable", declared: func(m *manifest.Manifest) bool { return m.Control.Pausable != nil }},
	{name: "signals", declared: func(m *manifest.Manifest) bool { return m.Control.Signals != nil }},
	{name: "starters", served: true, declared: func(m *manifest.Manifest) bool { return len(m.Starters) > 0 }},
}

func hasRuntime(name string) func(*manifest.Manifest) bool {
	return func(m *manifest.Manifest) bool {
		return m.Control.Policy != nil && slices.Contains(m.Control.Policy.Runtimes, name)
	}
}

// Scopes returns the scopes that the game's served modes support.
func Scopes(m *manifest.Manifest) []string {
	scopes := []string{"act"}
	for _, f := range features {
		if f.served && f.scope != "" && f.declared(m) && !slices.Contains(scopes, f.scope) {
			scopes = append(scopes, f.scope)
		}
	}
	return scopes
}

// Unserved names the modes that the manifest declares and the service does not serve.
func Unserved(m *manifest.Manifest) []string {
	var unserved []string
	for _, f := range features {
		if !f.served && f.declared(m) {
			unserved = append(unserved, f.name)
		}
	}
	return unserved
}

// serves reports whether the manifest declares the named feature and the service serves it.
func serves(m *manifest.Manifest, name string) bool {
	return slices.ContainsFunc(features, func(f feature) bool { return f.name == name && f.served && f.declared(m) })
}
