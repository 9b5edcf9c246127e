package agentapi

import (
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/fault"
)

// lenient leaves the faults inside an intent to the guard, which answers them one intent at a time.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// arguments reads a tool's arguments and keeps the first fault. A null counts as left out.
type arguments struct {
	values map[string]jsontext.Value
	err    error
}

func parseArguments(raw []byte, names []string) (*arguments, error) {
	a := &arguments{}
	if len(raw) > 0 && json.Unmarshal(unwrapped(raw), &a.values, lenient) != nil {
		return nil, fault.New(fault.BadMessage, "the arguments must be an object")
	}
	for name, value := range a.values {
		if !slices.Contains(names, name) {
			return nil, fault.New(fault.Invalid, "an argument is unknown; this tool takes: %s", strings.Join(names, ", "))
		}
		if value.Kind() == 'n' {
			delete(a.values, name)
		}
	}
	return a, nil
}

// unwrapped undoes what some clients do to an object or an array: they send its JSON as a string.
func unwrapped(value jsontext.Value) jsontext.Value {
	var text string
	if value.Kind() == '"' && json.Unmarshal(value, &text) == nil {
		if inner := jsontext.Value(text); inner.Kind() == '{' || inner.Kind() == '[' {
			return inner
		}
	}
	return value
}

func (a *arguments) has(name string) bool { return a.values[name] != nil }

func (a *arguments) fail(name, want string, args ...any) {
	if a.err == nil {
		a.err = fault.New(fault.Invalid, name+" must be "+want, args...)
	}
}

func (a *arguments) require(names ...string) {
	for _, name := range names {
		if !a.has(name) {
			a.fail(name, "given")
		}
	}
}

func (a *arguments) text(name string) (text string) {
	if a.has(name) && json.Unmarshal(a.values[name], &text) != nil {
		a.fail(name, "a string")
	}
	return text
}

func (a *arguments) number(name string, least, most float64) (n float64) {
	if a.has(name) && (json.Unmarshal(a.values[name], &n) != nil || n < least || n > most) {
		a.fail(name, "a number from %.0f to %.0f", least, most)
	}
	return n
}

func (a *arguments) flag(name string) (set bool) {
	if a.has(name) && json.Unmarshal(a.values[name], &set) != nil {
		a.fail(name, "true or false")
	}
	return set
}

func (a *arguments) integer(name string, least int) int64 { return a.bounded(name, least, 1<<53-1) }

func (a *arguments) bounded(name string, least, most int) int64 {
	n := a.number(name, float64(least), float64(most))
	if n != math.Trunc(n) {
		a.fail(name, "an integer")
	}
	return int64(n)
}

func (a *arguments) list(name string) (items []jsontext.Value) {
	if a.has(name) && json.Unmarshal(unwrapped(a.values[name]), &items, lenient) != nil {
		a.fail(name, "an array")
	}
	return items
}

// texts reads an array of strings. One string alone counts as an array of one.
func (a *arguments) texts(name string) (items []string) {
	if !a.has(name) {
		return nil
	}
	if value := unwrapped(a.values[name]); value.Kind() == '"' {
		return []string{a.text(name)}
	} else if json.Unmarshal(value, &items) != nil {
		a.fail(name, "an array of strings")
	}
	return items
}

// object reads an argument that must be a JSON object, and is nil if it was left out.
func (a *arguments) object(name string) jsontext.Value {
	if !a.has(name) {
		return nil
	}
	value := unwrapped(a.values[name])
	if value.Kind() != '{' || !value.IsValid() {
		a.fail(name, "an object with no repeated names")
		return nil
	}
	return value
}

// given is nil for an argument that was left out.
func given[T any](a *arguments, name string, value T) *T {
	if !a.has(name) {
		return nil
	}
	return &value
}
