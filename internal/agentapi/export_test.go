package agentapi

import "testing"

// Served reports whether a tool has a handler.
func Served(name string) bool { return tools[name].run != nil }

// ServedCount is how many tools have one.
func ServedCount() int { return len(tools) }

// MakePanic breaks a tool until the test ends. The test must not be parallel.
func MakePanic(t *testing.T, name, text string) {
	working := tools[name]
	tools[name] = tool{run: func(*call) (any, error) { panic(text) }}
	t.Cleanup(func() { tools[name] = working })
}
