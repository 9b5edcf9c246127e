package series

import (
	"cmp"
	"maps"
	"slices"
)

func (c *checker) entrant(field string, e *Entrant, names map[string]bool) {
	c.name(field, e.Name, names)
	policies := e.Policy != nil || len(e.Policies) > 0 || len(e.Pool) > 0
	c.demand(policies || e.Model != nil || e.Bot != "", "%s needs a bot, a policy, policies, pool entries or a model", field)
	c.demand(!policies || c.m.Control.Policy != nil, "%s has a policy, and this game takes none", field)
	c.demand(len(e.Pool) <= len(c.m.Roles.Values), "%s.pool has more entries than the game has roles", field)
	e.Bot = cmp.Or(e.Bot, c.m.Opponents.Values[0])
	c.oneOf(field+".bot", e.Bot, c.m.Opponents.Values...)
	for _, role := range slices.Sorted(maps.Keys(e.Policies)) {
		if !c.oneOf("each key of "+field+".policies", role, c.m.Roles.Values...) || !c.demand(e.Policies[role] != nil, "%s.policies.%s must be a policy", field, role) {
			break
		}
	}
	if e.Model != nil {
		c.model(field+".model", e.Model)
	}
}

func (c *checker) model(field string, m *Model) {
	c.label(field+".name", m.Name)
	switch c.Track {
	case Bots:
		c.demand(false, `%s needs the track "policy", "live" or "gauntlet"`, field)
		return
	case Policy, Live:
		m.Plays = cmp.Or(m.Plays, c.Track)
		c.demand(m.Plays == c.Track, "%s.plays can differ from the track only in a gauntlet", field)
	default:
		m.Plays = cmp.Or(m.Plays, Policy)
		c.oneOf(field+".plays", m.Plays, Policy, Live)
	}
	c.demand(m.Plays != Policy || c.m.Control.Policy != nil, "%s would author a policy, and this game takes none", field)
	c.authors, c.players = c.authors || m.Plays == Policy, c.players || m.Plays == Live
	if len(m.Roles) == 0 {
		m.Roles = c.m.Roles.Values
	}
	for _, role := range m.Roles {
		if !c.oneOf("each of "+field+".roles", role, c.m.Roles.Values...) {
			break
		}
	}
}
