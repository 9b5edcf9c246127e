package traces

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/matches/signals"
)

// Explanation says in plain words what went wrong in a line, and what to do. It is zero for a line that went well.
type Explanation struct{ Title, Why, Fix string }

// Title is the start of an explanation, which needs no manifest.
func Title(l Line) string { return wording(l).Title }

// Explain words a line of a match that is pinned to m.
func Explain(m *manifest.Manifest, l Line) Explanation {
	e, control := wording(l), m.Control
	policy, board := cmp.Or(control.Policy, &manifest.PolicyMode{}), cmp.Or(control.Signals, &manifest.SignalsMode{})
	v := cmp.Or(l.Violation, &manifest.Violation{})
	rate := fmt.Sprintf("%g intents a second, and %d at once (control.intents)", control.Intents.PerSecond, control.Intents.Burst)
	if l.Kind == matches.SignalLine {
		rate = fmt.Sprintf("%g signals a second, and %d at once (control.signals)", board.PerSecond, board.Burst)
	} else if control.Stream != nil && l.Source == matches.Agent {
		rate += fmt.Sprintf(", and by the stream %d a tick (control.stream)", control.Stream.IntentsPerTick)
	}
	scope := "act"
	if l.Source == matches.Policy {
		scope = "policy"
	}
	fill := strings.NewReplacer(
		"{source}", l.Source, "{role}", l.Seat.Role, "{detail}", l.Detail, "{code}", l.Code, "{scope}", scope, "{rate}", rate,
		"{fault}", cmp.Or(schemaFaults[v.Code], "is not valid"), "{path}", cmp.Or(v.Path, "the value"), "{expected}", v.Expected,
		"{senders}", senders(m, l), "{maxOpen}", fmt.Sprint(board.MaxOpen),
		"{ms}", fmt.Sprint(policy.MsPerCall), "{memory}", fmt.Sprint(policy.MemoryBytes>>20), "{perCall}", fmt.Sprint(policy.MaxIntentsPerCall),
	)
	if l.Dropped > 0 {
		e.Why = fmt.Sprintf("Lines of this sort came faster than they are kept: %d at once, then one a second. They are all counted.", matches.NoteBurst)
		e.Fix = "The lines of this sort just before it say what went wrong."
	}
	return Explanation{e.Title, fill.Replace(e.Why), fill.Replace(e.Fix)}
}

func wording(l Line) Explanation {
	switch {
	case l.Code == "":
		return Explanation{}
	case l.Kind == matches.WithheldLine:
		e := cmp.Or(wordings["withheld:"+l.Code], wordings["withheld"])
		e.Title = "Withheld: " + l.Code
		return e
	case l.Code == "invalid" && l.Violation == nil && l.Dropped == 0:
		return wordings["call"]
	case l.Kind == matches.PolicyLine:
		return cmp.Or(wordings[l.Code], wordings["threw"])
	case l.Dropped > 0:
		return cmp.Or(wordings[l.Code], wordings["call"])
	default:
		return cmp.Or(wordings[l.Code+":"+l.Detail], wordings[l.Code], wordings["call"])
	}
}

// senders names the roles that may send a line's intent, unless its text was cut short.
func senders(m *manifest.Manifest, l Line) string {
	var head struct {
		Kind string `json:"kind"`
	}
	if l.Code != "forbidden_role" || json.Unmarshal([]byte(l.Text), &head) != nil {
		return "other roles"
	}
	kind := m.Intent(head.Kind)
	if head.Kind == manifest.SignalIntent {
		_, kind = signals.Parse(m, []byte(l.Text))
	}
	if kind == nil {
		return "other roles"
	}
	return strings.Join(kind.Roles, ", ")
}

var schemaFaults = map[string]string{
	"type": "has the wrong type", "enum": "is none of the declared values", "range": "is out of range", "not_integer": "is not a whole number",
	"pattern": "does not match its pattern", "too_long": "is too long", "unknown_field": "is a field that the schema does not have",
	"missing_field": "is missing", "tag": "names no declared kind", "damaged": "is damaged",
}
