package manifest

import (
	"fmt"

	"github.com/seatline/seatline/internal/manifest/pattern"
)

// FreeText lists the strings that an agent can read and that accept an ordinary sentence, in a fixed order.
// A path names fields with dots, a list's items with [] and a variant in parentheses: observation.orders[](say).text.
func (m *Manifest) FreeText() []string {
	var paths []string
	m.eachFreeText(func(path []byte) { paths = append(paths, string(path)) })
	return paths
}

// maxFreeText bounds a list that a studio attests field by field, and a player reads before consenting.
const maxFreeText = 1000

func (r *reader) freeText(root *value, m *Manifest) {
	count := 0
	m.eachFreeText(func([]byte) { count++ })
	if count > maxFreeText {
		r.problem(root, fmt.Sprintf("an agent would read %d fields of free text", count),
			fmt.Sprintf("keep at most %d, and make the others enums, ids or narrower patterns", maxFreeText))
	}
}

func (m *Manifest) eachFreeText(visit func(path []byte)) {
	var ping *Node
	if m.Control.Chat != nil {
		ping = m.Control.Chat.Ping
	}
	for _, root := range []Field{
		{Name: "observation", Node: m.Observation},
		{Name: "event", Node: m.Event},
		{Name: "report", Node: m.Report},
		{Name: "matchData", Node: m.MatchData},
		{Name: "lobby", Node: m.Lobby},
		{Name: "directive", Node: m.Directive},
		{Name: "limits", Node: m.Limits},
		{Name: "control.chat.ping", Node: ping},
	} {
		root.Node.eachStr([]byte(root.Name), func(path []byte, n *Node) {
			if n.admitsSentence() {
				visit(path)
			}
		})
	}
}

// Warnings has one entry for each field of FreeText.
func (m *Manifest) Warnings() Problems {
	var warnings Problems
	for _, path := range m.FreeText() {
		warnings = append(warnings, Problem{
			Path:  path,
			Cause: "an agent reads this str, and it accepts an ordinary sentence (free text)",
			Fix:   "use an enum, an id or a narrower pattern; or, to go live with it, attest that it never holds another player's text",
		})
	}
	return warnings
}

func (n *Node) admitsSentence() bool {
	if n.rule != nil {
		return n.rule.admitsSentence
	}
	return pattern.RoomForSentence(n.MaxLength)
}

// eachStr visits every str at or under n, which may be nil. The path is good only during the visit.
func (n *Node) eachStr(path []byte, visit func(path []byte, n *Node)) {
	if n == nil {
		return
	}
	inFields := func(path []byte, fields []Field) {
		for _, f := range fields {
			f.Node.eachStr(append(append(path, '.'), f.Name...), visit)
		}
	}
	switch n.Type {
	case Str:
		visit(path, n)
	case List:
		n.Item.eachStr(append(path, "[]"...), visit)
	case Obj:
		inFields(path, n.Fields)
	case Union:
		for _, v := range n.Variants {
			inFields(append(path, "("+v.Name+")"...), v.Fields)
		}
	}
}
