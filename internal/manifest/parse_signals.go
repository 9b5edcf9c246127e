package manifest

// signalIntents has the params by which a generated intent is known when a manifest spells it out.
var signalIntents = map[string][]string{SignalIntent: {"signal"}, UpdateIntent: {"id", "update"}}

func (r *reader) signals(v *value, roles *Node) *Signals {
	if v == nil {
		return nil
	}
	signals := &Signals{Cards: map[string][]Card{}}
	if !r.record(v, "kinds", "cards") {
		return signals
	}
	if roles.Has("team") {
		r.problem(v, `a role is called "team", which is how a signal addresses everyone`, "rename the role")
	}
	r.some(v.get("kinds"), '{', "kind")
	names, kinds := typeNames{}, &Node{Type: Enum}
	for _, member := range r.entries(v.get("kinds")) {
		kind := r.signalKind(member, roles)
		kind.typeName = names.take(kind.Kind, "Signal")
		signals.Kinds = append(signals.Kinds, kind)
		kinds.Values = append(kinds.Values, kind.Kind)
	}
	kinds.index = newIndex(kinds.Values, itself)
	if len(kinds.Values) == 0 {
		kinds = nil
	}
	for _, member := range r.entries(v.get("cards")) {
		r.declared(member, member.name, roles, "role")
		signals.Cards[member.name] = r.cards(member, kinds)
	}
	return signals
}

func (r *reader) signalKind(v *value, roles *Node) Intent {
	kind := r.intent(v, roles)
	r.some(v.get("roles"), '[', "role")
	params := v.get("params")
	r.reserve(params, "the entry on the signal board", "id", "from", "to", "tick", "expires", "state", "by")
	for _, param := range kind.Params {
		param.Node.eachStr([]byte(param.Name), func(path []byte, _ *Node) {
			r.problem(params.at(param.Name), quote(string(path))+" is a str, and a signal carries no text", "use an enum, an id or numbers")
		})
	}
	return kind
}

func (r *reader) cards(v *value, kinds *Node) []Card {
	var cards []Card
	for _, item := range r.items(v) {
		if !r.record(item, "kind", "where?") {
			continue
		}
		var card Card
		if kind := item.get("kind"); r.expect(kind, '"', "a string") {
			card.Kind = kind.text
			r.declared(kind, kind.text, kinds, "kind of signal")
		}
		if where := item.get("where"); where.is('n') {
			r.problem(where, "it is null", "leave it out")
		} else if where != nil {
			card.Where = r.compact(where)
		}
		cards = append(cards, card)
	}
	return cards
}
