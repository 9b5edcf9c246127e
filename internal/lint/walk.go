package lint

import (
	"slices"

	"github.com/seatline/seatline/internal/manifest"
)

// place is a node and its path, written as manifest.FreeText writes one.
type place struct {
	path string
	*manifest.Node
}

// observed is the observation as the game sends it, without the board that the service adds.
func observed(m *manifest.Manifest) *manifest.Node {
	fields := m.Observation.Fields
	if m.Signals != nil {
		fields = fields[:len(fields)-1]
	}
	return &manifest.Node{Type: manifest.Obj, Doc: m.Observation.Doc, Fields: fields}
}

// declared lists the studio's own intents and kinds of signal, by path.
func declared(m *manifest.Manifest, visit func(path string, in manifest.Intent)) {
	for _, in := range m.Intents {
		if !in.IsSignal() {
			visit("intents."+in.Kind, in)
		}
	}
	if m.Signals != nil {
		for _, kind := range m.Signals.Kinds {
			visit("signals.kinds."+kind.Kind, kind)
		}
	}
}

// roots lists the studio's schemas that an agent reads or writes.
func roots(m *manifest.Manifest) []place {
	all := []place{
		{"observation", observed(m)}, {"event", m.Event}, {"report", m.Report}, {"matchData", m.MatchData},
		{"lobby", m.Lobby}, {"directive", m.Directive}, {"limits", m.Limits},
		{"teams", m.Teams}, {"roles", m.Roles}, {"errors", m.Errors}, {"opponents", m.Opponents},
	}
	declared(m, func(path string, in manifest.Intent) {
		all = append(all, place{path + ".params", &manifest.Node{Type: manifest.Obj, Fields: in.Params}})
	})
	return slices.DeleteFunc(all, func(p place) bool { return p.Node == nil })
}

// children lists what lies directly under a place. A variant counts as an object.
func (p place) children() (all []place) {
	for _, f := range p.Fields {
		all = append(all, place{p.path + "." + f.Name, f.Node})
	}
	for _, v := range p.Variants {
		all = append(all, place{p.path + "(" + v.Name + ")", &manifest.Node{Type: manifest.Obj, Doc: v.Doc, Fields: v.Fields}})
	}
	if p.Item != nil {
		all = append(all, place{p.path + "[]", p.Item})
	}
	return all
}

// walk visits places and all that lies under them.
func walk(places []place, visit func(place)) {
	for _, p := range places {
		visit(p)
		walk(p.children(), visit)
	}
}

// documented reports whether a node, or anything in it, has a doc.
func documented(n *manifest.Node) (found bool) {
	walk([]place{{"", n}}, func(p place) { found = found || p.Doc != "" })
	return found
}
