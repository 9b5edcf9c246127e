package manifest

import (
	"regexp"
	"slices"
	"strings"
)

var topicNaming = naming{"topic name", regexp.MustCompile(`^[a-z0-9][a-z0-9-]*(/[a-z0-9][a-z0-9-]*)*$`),
	`use lower-case letters, digits and hyphens, with "/" between parts`}

func (r *reader) roleDocs(v *value, roles *Node) map[string]string {
	docs := map[string]string{}
	for _, member := range r.entries(v) {
		r.declared(member, member.name, roles, "role")
		docs[member.name] = r.text(member, 3500)
	}
	return docs
}

func (r *reader) topics(v *value, m *Manifest) []Topic {
	var topics []Topic
	for _, member := range r.entries(v) {
		name := r.key(member, topicNaming)
		if m.generatesTopic(name) {
			r.problem(member, quote(name)+" collides with a generated topic", "rename it, as in "+quote("guide/"+name))
		}
		if r.record(member, "summary", "text") {
			topics = append(topics, Topic{name, r.text(member.get("summary"), 160), r.text(member.get("text"), 8000)})
		}
	}
	return topics
}

var fixedTopics = []string{
	"intents", "observation", "match-data", "events", "report", "mandate", "modes", "signals", "starters", "types",
}

func (m *Manifest) generatesTopic(name string) bool {
	family, member, nested := strings.Cut(name, "/")
	if !nested {
		return slices.Contains(fixedTopics, name)
	}
	switch family {
	case "role", "types":
		return m.Roles.Has(member)
	case "intent":
		return m.Intent(member) != nil || m.Signals != nil && signalIntents[member] != nil
	case "observation":
		return m.Observation.Field(member) != nil || m.Signals != nil && member == BoardField
	default:
		return family == "schema"
	}
}
