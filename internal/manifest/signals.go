package manifest

import "slices"

// The members that the service generates for a game with signals.
const (
	SignalIntent = "signal"
	UpdateIntent = "signal_update"
	BoardField   = "signals"
	// Everyone, as a signal's "to", addresses the whole team.
	Everyone = "team"
	// KeptSignals is how many closed signals a team's board shows at most.
	KeptSignals = 32
)

// An id has nine digits at most.
const lastSignalID = 999_999_999

// IsSignal reports whether the intent goes to the team's board, and not to the game.
func (i *Intent) IsSignal() bool { return i.Kind == SignalIntent || i.Kind == UpdateIntent }

// Kind returns a kind of signal, or nil.
func (s *Signals) Kind(name string) *Intent {
	if i := slices.IndexFunc(s.Kinds, func(kind Intent) bool { return kind.Kind == name }); i >= 0 {
		return &s.Kinds[i]
	}
	return nil
}

// addSignals gives a manifest that has no problems its two reserved intents, and the board in its observation.
func (m *Manifest) addSignals() {
	id, role := &Node{Type: ID, Prefix: "sg"}, enum(m.Roles.Values...)
	to := Field{Name: "to", Node: enum(append(slices.Clone(m.Roles.Values), Everyone)...)}
	senders := slices.DeleteFunc(slices.Clone(m.Roles.Values), func(role string) bool {
		return !slices.ContainsFunc(m.Signals.Kinds, func(kind Intent) bool { return kind.Allows(role) })
	})
	m.Intents = append(m.Intents, Intent{
		Kind: SignalIntent, Roles: senders, typeName: "SignalIntent", Doc: "Ask a teammate, or the team, for something. See the topic signals.",
		Params: []Field{{Name: "signal", Node: m.Signals.union(to)}},
	}, Intent{
		Kind: UpdateIntent, Roles: m.Roles.Values, typeName: "SignalUpdateIntent", Doc: "Answer a signal in your inbox, or cancel one that you sent.",
		Params: []Field{{Name: "id", Node: id}, {Name: "update", Node: enum("ack", "decline", "done", "fail", "cancel")}},
	})
	m.wire = wireUnion(m.Intents)

	tick := &Node{Type: Int, Max: maxSafe}
	entries := &Node{Type: List, MaxItems: len(m.Roles.Values)*min(m.Control.Signals.MaxOpen, lastSignalID) + KeptSignals, Item: m.Signals.union(
		to, Field{Name: "id", Node: id}, Field{Name: "from", Node: role}, Field{Name: "tick", Node: tick}, Field{Name: "expires", Node: tick},
		Field{Name: "state", Node: enum("submitted", "working", "completed", "rejected", "failed", "canceled", "expired")},
		Field{Name: "by", Node: role, Optional: true},
	)}
	board := &Node{Type: Obj, Doc: "Team signals to you and from you. The service adds them; a game leaves this out.",
		Fields: []Field{{Name: "inbox", Node: entries}, {Name: "sent", Node: entries}}}
	board.index = indexFields(board.Fields)
	m.Observation.Fields = append(m.Observation.Fields, Field{Name: BoardField, Node: board, Optional: true})
	m.Observation.index = indexFields(m.Observation.Fields)
}

// union is every kind of signal, with more fields after its params.
func (s *Signals) union(more ...Field) *Node {
	kinds := slices.Clone(s.Kinds)
	for i := range kinds {
		kinds[i].Params = slices.Concat(kinds[i].Params, more)
	}
	n := wireUnion(kinds)
	for i, kind := range kinds {
		n.Variants[i].Doc = kind.Doc
	}
	return n
}

func enum(values ...string) *Node {
	return &Node{Type: Enum, Values: values, index: newIndex(values, itself)}
}
